"""The LIS3DH accelerometer, read through its FIFO."""

import time

from machine import I2C, Pin

HERTZ = 400
MILLI_G = 2
SDA, SCL = 4, 5
ADDRESSES = (0x18, 0x19)
IDENTITY = 0x33

WHO_AM_I = 0x0F
CTRL1, CTRL2, CTRL4, CTRL5 = 0x20, 0x21, 0x23, 0x24
OUT_BURST = 0x28 | 0x80
FIFO_CTRL, FIFO_SRC = 0x2E, 0x2F

ALL_AXES_AT_400_HZ = 0x77
UNFILTERED = 0x00
HIGH_RESOLUTION_4_G = 0x18
FIFO_ENABLE = 0x40
BYPASS, STREAM = 0x00, 0x80
OVERRUN, COUNT = 0x40, 0x1F
FIFO_DEPTH = 32

TURN_ON_MS = 25
"""The first seven samples are not to be trusted."""
ASLEEP_MS = 100


class SensorFault(Exception):
    """Its arguments are a FAULT line's cause and detail."""


class Lis3dh:
    def __init__(self):
        free_the_bus()
        self.i2c = I2C(0, sda=Pin(SDA), scl=Pin(SCL), freq=400_000)
        self.address = self.find()
        self.write(FIFO_CTRL, BYPASS)
        self.write(CTRL2, UNFILTERED)
        self.write(CTRL4, HIGH_RESOLUTION_4_G)
        self.write(CTRL5, FIFO_ENABLE)
        self.write(CTRL1, ALL_AXES_AT_400_HZ)
        time.sleep_ms(TURN_ON_MS)
        self.write(FIFO_CTRL, STREAM)
        self.sampled_at = time.ticks_ms()

    def find(self):
        fault = SensorFault("absent", "")
        for address in ADDRESSES:
            try:
                identity = self.i2c.readfrom_mem(address, WHO_AM_I, 1)[0]
            except OSError:
                continue
            if identity == IDENTITY:
                return address
            fault = SensorFault("identity", f"{identity:02x}")
        raise fault

    def read(self):
        """The FIFO's bytes, and whether it was full."""
        status = self.fetch(FIFO_SRC, 1)[0]
        count = FIFO_DEPTH if status & OVERRUN else status & COUNT
        if count:
            self.sampled_at = time.ticks_ms()
            return self.fetch(OUT_BURST, 6 * count), count == FIFO_DEPTH
        # After a blip in its power the chip answers as before, but has forgotten to sample.
        if time.ticks_diff(time.ticks_ms(), self.sampled_at) > ASLEEP_MS:
            raise SensorFault("asleep", "")
        return b"", False

    def fetch(self, register, size):
        try:
            return self.i2c.readfrom_mem(self.address, register, size)
        except OSError as error:
            raise SensorFault("i2c", error.errno) from None

    def write(self, register, value):
        try:
            self.i2c.writeto_mem(self.address, register, bytes([value]))
        except OSError as error:
            raise SensorFault("i2c", error.errno) from None


def free_the_bus():
    """A chip cut off in mid-byte holds SDA low until it has been clocked to the byte's end."""
    data = Pin(SDA, Pin.IN, Pin.PULL_UP)
    clock = Pin(SCL, Pin.OPEN_DRAIN, Pin.PULL_UP, value=1)
    for _ in range(9):
        if data.value():
            return
        for level in (0, 1):
            clock.value(level)
            time.sleep_us(5)
