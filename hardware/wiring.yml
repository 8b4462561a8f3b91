# The source of pictures/wiring.svg. A test holds it equal to the default settings.
connectors:
  Pi:
    type: Raspberry Pi header
    pins:      [  1,   9,     11,  17,   6,     12,     15,     16,     18,  14,    29,  25,    31,  30,     33,  34,     35,  39,     37,  20]
    pinlabels: [3V3, GND, GPIO17, 3V3, GND, GPIO18, GPIO22, GPIO23, GPIO24, GND, GPIO5, GND, GPIO6, GND, GPIO13, GND, GPIO19, GND, GPIO26, GND]
    show_pincount: false
  Vibration: {type: SW-420, pins: [VCC, GND, DO], show_pincount: false}
  Buzzer: {type: Active buzzer, pins: [V, G, S], show_pincount: false}
  Light: {type: KY-016, pins: [R, G, B, "-"], show_pincount: false}
  Vertical: &button {type: KY-004, pins: [S, "-"], show_pincount: false}
  Horizontal: *button
  Stationary: *button
  Done: *button
  Undo: *button
  Pico:
    type: Raspberry Pi Pico H
    pins:      [  8,  36,   6,   7]
    pinlabels: [GND, 3V3, GP4, GP5]
    show_pincount: false
    notes: USB to the Pi
  LIS3DH: {type: STEMMA QT socket, pins: [GND, VIN, SDA, SCL], show_pincount: false}

cables:
  vibration leads: &leads {category: bundle, show_name: false, show_wirecount: false, colors: [RD, BK, OG]}
  buzzer leads: {<<: *leads, colors: [RD, BK, GY]}
  light leads: {<<: *leads, colors: [RD, GN, BU, BK]}
  vertical leads: {<<: *leads, colors: [YE, BK]}
  horizontal leads: {<<: *leads, colors: [GN, BK]}
  stationary leads: {<<: *leads, colors: [BU, BK]}
  done leads: {<<: *leads, colors: [WH, BK]}
  undo leads: {<<: *leads, colors: [VT, BK]}
  sensor lead: {<<: *leads, colors: [BK, RD, BU, YE]}

connections:
  - [Pi: [1, 9, 11], vibration leads: [1-3], Vibration: [VCC, GND, DO]]
  - [Pi: [17, 6, 12], buzzer leads: [1-3], Buzzer: [V, G, S]]
  - [Pi: [15, 16, 18, 14], light leads: [1-4], Light: [R, G, B, "-"]]
  - [Pi: [29, 25], vertical leads: [1-2], Vertical: [S, "-"]]
  - [Pi: [31, 30], horizontal leads: [1-2], Horizontal: [S, "-"]]
  - [Pi: [33, 34], stationary leads: [1-2], Stationary: [S, "-"]]
  - [Pi: [35, 39], done leads: [1-2], Done: [S, "-"]]
  - [Pi: [37, 20], undo leads: [1-2], Undo: [S, "-"]]
  - [Pico: [8, 36, 6, 7], sensor lead: [1-4], LIS3DH: [GND, VIN, SDA, SCL]]
