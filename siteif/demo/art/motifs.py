"""One kind of picture for each topic."""

from math import cos, radians, sin

from siteif.demo.art.canvas import HEIGHT, WIDTH, Canvas, placed, through


def volcanoes(art: Canvas) -> None:
    x, top, wind = art.between(190, 410), art.between(160, 215), art.choice((-1, 1))
    art.disc(x - wind * art.between(130, 180), art.between(110, 190), art.between(30, 60), art.bright)
    for puff in range(9):
        drift = wind * puff * puff * 3.4 + art.between(-10, 10)
        art.disc(x + drift, top - 10 - puff * 21 + puff * puff * 0.6, 18 + puff * 6, art.light)
    art.ground(305, art.middle, 26)
    foot, waist = art.between(240, 460), art.between(70, 130)
    cone = f"M-{foot} 250Q-{waist} 150-36 0Q0 14 36 0Q{waist} 150 {foot} 250z"
    art.shape(cone, art.dark, placed(x, top))
    lava = "M-36 0Q0 14 36 0L46 31Q32 24 32 52T14 70Q4 60 8 120T-12 128Q-8 40-26 46T-46 31z"
    art.shape(lava, art.bright, placed(x, top, facing=art.choice((-1, 1))))
    for _ in range(art.choice((0, 14))):
        art.disc(x + art.between(-70, 70), top - art.between(15, 110), art.between(2, 6), art.bright)
    art.ground(365, art.middle, *art.choice(((12, 70), (5, 12))))  # hills, or the sea


def composers(art: Canvas) -> None:
    art.sun(art.light)
    tilt = placed(0, 0, turn=art.between(-9, -1))
    for line in range(5):
        art.line(f"M-60 {130 + line * 32}H700", art.middle, 3, tilt)
    for beat in range(6):
        note = f"{tilt} {placed(65 + beat * 86, 162 + 16 * art.between(0, 7))}"
        colour = art.choice((art.dark, art.dark, art.bright))
        art.shape("M-20 9A22 15-24 1 1 20-9A22 15-24 1 1-20 9", colour, note)
        art.line(art.choice(("M18-6V-96", "M18-6V-96C22-70 54-66 42-34")), colour, 5, note)
    art.box(0, 320, WIDTH, 80, art.light)
    for key in range(15):
        art.line(f"M{key * 42} 322V400", art.middle, 2)
        if key % 7 not in (0, 3):
            art.box(key * 42 - 12, 320, 24, 50, art.dark)


def bass(art: Canvas) -> None:
    x = art.between(220, 380)
    for radius in range(150, 460, 48):
        art.ring(x, 270, radius, art.light, 3)
    place = placed(x, 270, 1.15, art.between(-28, 28))
    for side in (place, f"{place} scale(-1 1)"):
        art.shape("M-1-150C50-140 92-100 84-44C48-36 48 22 94 30C130 120 70 170-1 170z", art.bright, side)
        art.line("M48-8C26-22 56 74 32 62", art.dark, 5, side)
        art.shape("M-1-300H11L20-20H-1zM-1 76H20L9 170H-1zM-1 30H26V38H-1z", art.dark, side)
        art.line("M3-300L5 80M8-300L15 80", art.light, 1.4, side)


def rivers(art: Canvas) -> None:
    bends = art.wave(200, art.between(50, 85), art.between(56, 84))
    tilt = f"rotate({art.between(-10, 10)} 300 200)"
    for _ in range(46):
        tree = art.choice((art.middle, art.middle, art.dark))
        art.disc(art.between(0, WIDTH), art.between(0, HEIGHT), art.between(8, 24), tree)
    for colour, width in ((art.sky, 128), (art.light, 98), (art.bright, 66)):
        art.line(through(bends), colour, width, tilt)
    for x, y in bends[3::4]:
        art.line(f"M{x - 12} {y + art.between(-14, 14)}q6-6 12 0t12 0", art.light, 2.5, tilt)


def fish(art: Canvas) -> None:
    art.ground(70, art.light, 9, 24)
    art.ground(250, art.middle, 16, 50)
    facing, leader = art.choice((-1, 1)), art.between(0, 4)
    for number, (x, y) in enumerate(((130, 135), (440, 140), (290, 225), (120, 315), (470, 320))):
        size = 1.35 if number == leader else art.between(65, 95) / 100
        place = placed(x + art.between(-25, 25), y, size, art.between(-10, 10), facing)
        body = "M74 0Q50-28 16-29L-14-46-18-24Q-38-17-54-6L-84-28-74 0-84 28-54 6Q20 58 74 0z"
        art.shape(body, art.bright if number == leader else art.dark, place)
        art.line("M52-5h.1", art.sky, 8, place)
        art.line("M36-17Q24 0 36 17", art.sky, 2.5, place)


def birds(art: Canvas) -> None:
    art.sun(art.bright)
    art.ground(335, art.light, 6)
    facing = art.choice((-1, 1))
    for x, y in ((130, 210), (300, 140), (470, 200)):
        place = placed(x, y + art.between(-45, 45), art.between(75, 115) / 100, -8 * facing, facing)
        wing = art.choice(("M20-4Q24-60-44-92Q-22-50-26 0z", "M20 0Q26 50-30 78Q-16 40-26 0z"))
        art.shape("M-52 2Q-10-22 34-5Q0 24-52 2z", art.dark, place)
        art.shape(wing, art.dark, place)
        art.shape("M18-4Q38-40 6-70Q4-40-12-4z", art.dark, place)
        art.line("M24-4Q50-4 76-12", art.dark, 7, place)
        art.line("M76-12L100-10M-40 4L-98 14M-40 6L-94 21", art.dark, 2.5, place)
    for _ in range(44):
        reed = f"M{art.between(0, WIDTH)} 400q0-40 {art.between(-16, 16)} {-art.between(50, 105)}"
        art.line(reed, art.middle, 4)


def cells(art: Canvas) -> None:
    for row in range(4):
        for column in range(5):
            x, y = column * 156 - row % 2 * 78 + art.between(-8, 8), row * 136 + art.between(-8, 8)
            radius = art.between(52, 72)
            art.disc(x, y, radius, art.choice((art.light, art.light, art.middle)))
            art.ring(x, y, radius, art.dark, 4)
            nucleus = x + art.between(-14, 14), y + art.between(-14, 14)
            art.disc(*nucleus, art.between(13, 21), art.choice((art.dark, art.bright)))
            for _ in range(3):
                organelle = placed(x, y, turn=art.between(0, 359))
                art.line(f"M{radius - 14}-5v10", art.bright, 6, organelle)


def planets(art: Canvas) -> None:
    for _ in range(70):
        art.disc(art.between(0, WIDTH), art.between(0, HEIGHT), art.between(6, 18) / 10, art.light)
    side = art.choice((-1, 1))
    x, y, giant = 300 - side * 270, art.between(140, 260), art.between(1, 3)
    art.disc(x, y, art.between(70, 100), art.bright)
    for number, orbit in enumerate((160, 265, 370, 480)):
        art.ring(x, y, orbit, art.middle, 1.5)
        angle = radians(art.between(-13, 13))
        size = art.between(46, 62) if number == giant else art.between(11, 22)
        place = placed(round(x + side * orbit * cos(angle)), round(y + orbit * sin(angle)), size, 0, side)
        art.shape("M0-1A1 1 0 0 0 0 1A1 1 0 0 0 0-1", art.light, place)
        art.shape("M0-1A1 1 0 0 1 0 1A.4 1 0 0 0 0-1", art.dark, place)


def lifting(art: Canvas) -> None:
    art.sun(art.light)
    for x in range(0, WIDTH, 60):
        art.box(x, art.between(290, 365), 61, 120, art.middle)
    facing = art.choice((-1, 1))
    place = placed(300 - facing * art.between(90, 150), art.between(110, 140), facing=facing)
    reach, drop = art.between(170, 290), art.between(70, 120)
    art.line("M-14 0V300M14 0V300M-14 0" + "l28 25-28 25" * 6, art.dark, 4, place)
    art.line("M-110 0H320M0-20H300M0 0" + "l20-20 20 20" * 8, art.dark, 4, place)
    art.line(f"M-104 0L0-66 200-20M-14 0L0-66 14 0M{reach} 0v{drop}l-34 24h68l-34-24", art.dark, 2.5, place)
    art.shape(f"M-110-6h44v40h-44zM14 2h30v28h-30zM{reach - 46} {drop + 24}h92v40h-92z", art.bright, place)


def batteries(art: Canvas) -> None:
    art.sun(art.light)
    count = art.between(2, 5)
    left = (WIDTH - count * 104) // 2 + 12
    art.ground(320, art.middle, 0)
    for x in range(left, left + count * 104, 104):
        art.box(x + 26, 116, 28, 20, art.dark, 4)
        art.box(x, 130, 80, 190, art.dark, 10)
        charge = art.between(1, 5)
        for level in range(5):
            art.box(x + 11, 282 - level * 35, 58, 27, art.bright if level < charge else art.middle, 3)


def banking(art: Canvas) -> None:
    art.sun(art.light)
    art.box(0, 350, WIDTH, 50, art.dark)
    x, columns = art.choice((170, 430)), art.between(4, 6)
    art.shape("M-125-160L0-225 125-160zM-112-152h224v14h-224zM-125-16h250V1h-250z", art.dark, placed(x, 350))
    for column in range(columns):
        art.box(x - 102 + column * 184 / (columns - 1), 218, 20, 110, art.dark)
    for pile in range(3):
        left = (330 if x < 300 else 36) + pile * 82
        for coin in range(art.between(3, 13)):
            art.box(left + art.between(-4, 4), 334 - coin * 17, 70, 14, art.bright, 5)


def elements(art: Canvas) -> None:
    for x in range(-25, WIDTH, 72):
        for y in range(-12, HEIGHT, 72):
            art.box(x, y, 64, 64, art.choice((art.light, art.light, art.sky, art.middle)), 4)
    x = art.between(190, 410)
    art.disc(x, 200, 168, art.sky)
    art.disc(x, 200, 30, art.bright)
    for radius, electrons in ((64, 2), (102, 8), (140, art.between(1, 8))):
        art.ring(x, 200, radius, art.dark, 2.5)
        start = art.between(0, 90)
        for electron in range(electrons):
            art.line(
                f"M{radius} 0h.1", art.dark, 19, placed(x, 200, turn=start + electron * 360 // electrons)
            )
