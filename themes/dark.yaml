# Night blue, with a light that moves round the edge of the canvas and one bright mark.
theme: plain

vars:
  paper: "#0b101c"
  ink: "#eef2f9"
  muted: "#a3b0c7"
  surface: "#141b2c"
  edge: "#27324b"
  accent: "#5cc8ff"
  onAccent: "#0b101c"
  second: "#b39dff"
  good: "#4ade9e"
  warm: "#fbc55a"
  bad: "#ff8597"
  palette: [$accent, $warm, $good, $second, $bad, $muted]
  cornerRadius: $(14 * canvas.unit)

styles:
  dark-glow: {anchor: top-left, x: 0, y: 0, w: $(canvas.w), h: $(canvas.h), z: -2}
  dark-mark:
    anchor: left
    radius: $(3 * canvas.unit)
    fill: linear-gradient(135deg, $(accent), $(second))
    z: -1
  dark-quiet:
    children:
      glow:
        rect:
        style: dark-glow
        fill: {center: [$(canvas.w), 0], radius: $(0.6 * canvas.w), stops: ["#3b5bdb30", "#3b5bdb0e 55%", "#3b5bdb00"]}
  # The cover's bar, on its end. It turns on its way here, and so stays thin and clear of the title.
  dark-page:
    style: dark-quiet
    children:
      mark:
        rect: [$(0.9 * titleSize), $(6 * canvas.unit)]
        style: dark-mark
        rotation: 90
        x: $(pageMargin - 23 * canvas.unit)
        y: $(titleTop + titleHeight / 2 - 0.45 * titleSize)
  dark-cover:
    children:
      glow:
        rect:
        style: dark-glow
        fill:
          center: [$(canvas.w), $(canvas.h)]
          radius: $(0.85 * canvas.w)
          stops: ["#6d4aff8c", "#2f5be03d 45%", "#2f5be000"]
      mark:
        rect: [$(112 * canvas.unit), $(6 * canvas.unit)]
        style: dark-mark
        x: $pageMargin
        y: $(0.55 * canvas.h + 30 * canvas.unit)
      body: {y: $(0.55 * canvas.h + 62 * canvas.unit), h: $(0.45 * canvas.h - 110 * canvas.unit)}

  page: {style: [plain-page, dark-page]}
  image-right: {style: [plain-image-right, dark-quiet]}
  image-left: {style: [plain-image-left, dark-quiet]}
  center: {style: [plain-center, dark-quiet]}
  cover: {style: [plain-cover, dark-cover]}
  section:
    style: [plain-section, dark-cover]
    children:
      glow:
        fill:
          center: [0, $(canvas.h)]
          radius: $(0.8 * canvas.w)
          stops: ["#1583c261", "#2f5be029 45%", "#2f5be000"]
      mark: {w: $(64 * canvas.unit)}
  quote:
    style: [plain-quote, dark-page]
    children:
      mark: {x: $(0.15 * canvas.w - 45 * canvas.unit), y: $(0.32 * canvas.h), w: $(0.36 * canvas.h)}
      body: {weight: 300}
