"""A LIS3DH, register by register. Runs under MicroPython."""

import struct

RATES = {1: 1, 2: 10, 3: 25, 4: 50, 5: 100, 6: 200, 7: 400, 9: 1344}
MILLI_G = (1, 2, 4, 12)
OSCILLATOR = 1.03
UNSETTLED_SAMPLES = 7


class Chip:
    def __init__(self):
        self.address, self.identity, self.wired = 0x18, 0x33, True
        self.stuck_bits = 0
        self.motion = []
        self.noise = 1
        self.lose_power()

    def lose_power(self):
        self.registers = bytearray(0x40)
        self.registers[0x20] = 0x07
        self.fifo, self.latest = [], bytes(6)
        self.phase, self.unsettled = 0, UNSETTLED_SAMPLES

    def streaming(self):
        return self.registers[0x24] & 0x40 and self.registers[0x2E] >> 6 == 2

    def pass_millisecond(self):
        self.phase += RATES.get(self.registers[0x20] >> 4, 0) * OSCILLATOR / 1000
        while self.phase >= 1:
            self.phase -= 1
            self.latest = self.sample()
            if self.streaming():
                self.fifo = self.fifo[-31:] + [self.latest]  # noqa: RUF005 (no * in MicroPython)

    def sample(self):
        g = self.motion.pop(0) if self.motion else (0, 0, 1)
        if self.unsettled:
            self.unsettled -= 1
            g = (3, -3, 3)
        setup, counts = self.registers[0x23], []
        for axis in range(3):
            self.noise = self.noise * 75 % 65537
            milli_g = g[axis] * 1000 + self.noise % 17 - 8
            count = max(-2048, min(2047, round(milli_g / MILLI_G[setup >> 4 & 3])))
            enabled = self.registers[0x20] >> axis & 1
            counts.append(enabled * (count if setup & 0x08 else count & ~3) << 4)
        return struct.pack(">hhh" if setup & 0x40 else "<hhh", *counts)

    def write(self, register, value):
        self.registers[register] = value
        if not self.streaming():
            self.fifo = []

    def read(self, register, size):
        burst, register, answer = register & 0x80, register & 0x7F, bytearray()
        for _ in range(size):
            answer.append(self.byte(register))
            if burst:
                register = 0x28 if register == 0x2D and self.streaming() else register + 1
        return bytes(answer)

    def byte(self, register):
        if register == 0x0F:
            return self.identity
        if register == 0x2F:
            held = len(self.fifo)
            return (held == 32) << 6 | (held == 0) << 5 | min(held, 31)
        if 0x28 <= register <= 0x2D:
            oldest = self.fifo[0] if self.fifo else self.latest
            if register == 0x2D and self.fifo:
                self.fifo.pop(0)
            return oldest[register - 0x28]
        return self.registers[register % 0x40]
