# Loud: heavy black type and a red disc on a yellow sheet, which drops to a band under each page.
theme: plain

vars:
  paper: "#fffdf6"
  ink: "#14120f"
  muted: "#4f4838"
  surface: "#ffffff"
  edge: "#14120f"
  accent: "#b5170e"
  second: "#1d3fbb"
  good: "#0b6238"
  warm: "#824500"
  bad: "#a3124f"
  sheet: "#ffd83d"
  palette: ["#e5331f", $ink, "#f2b705", $second, "#12895a", "#8c8472"]
  titleWeight: 900
  titleTracking: -0.022
  coverSize: $(104 * canvas.unit)
  sectionSize: $(88 * canvas.unit)
  titleSize: $(56 * canvas.unit)
  pageMargin: $(72 * canvas.unit)
  titleHeight: $(108 * canvas.unit)
  bodyHeight: $(canvas.h - bodyTop - 76 * canvas.unit)
  footerY: $(canvas.h - 24 * canvas.unit)
  cornerRadius: 0
  glide: {tween: 700ms, easing: [0.7, 0, 0.15, 1]}

styles:
  heading: {font: $titleFont, weight: $titleWeight, lineHeight: 1}
  panel: {fill: $surface, stroke: $edge, strokeWidth: $(3 * canvas.unit), radius: $cornerRadius}

  poster-sheet:
    children:
      band: {rect: [$(canvas.w), $(canvas.h)], anchor: bottom, y: $(canvas.h), fill: $sheet, z: -2}
  poster-page:
    style: poster-sheet
    children:
      band: {h: $(48 * canvas.unit)}
      disc:
        circle: $(18 * canvas.unit)
        x: $(canvas.w - pageMargin / 2)
        y: $footerY
        fill: "#e5331f"
        z: -1
      footer: {weight: 600, color: $ink}
      number: {weight: 800, color: $ink}
  poster-cover:
    style: poster-sheet
    children:
      disc:
        circle: $(216 * canvas.unit)
        x: $(canvas.w - pageMargin - 108 * canvas.unit)
        y: $(canvas.h - 164 * canvas.unit)
        fill: "#e5331f"
        z: -1
      title: {y: $(0.58 * canvas.h), w: $pageWidth, h: $(0.48 * canvas.h), lineHeight: 0.98}
      body:
        y: $(0.58 * canvas.h + 32 * canvas.unit)
        w: $(pageWidth - 256 * canvas.unit)
        h: $(0.42 * canvas.h - 80 * canvas.unit)
        weight: 500
        color: $ink

  page: {style: [plain-page, poster-page]}
  image-right:
    style: [plain-image-right, poster-page]
    children:
      disc: null
  image-left: {style: [plain-image-left, poster-page]}
  center:
    style: [plain-center, poster-page]
    children:
      band: {h: $(canvas.h)}
  cover: {style: [plain-cover, poster-cover]}
  section:
    style: [plain-section, poster-cover]
    children:
      band: {h: $(0.42 * canvas.h - 16 * canvas.unit)}
      disc: {w: $(120 * canvas.unit), h: $(120 * canvas.unit), x: $(canvas.w - pageMargin - 60 * canvas.unit), y: $(0.79 * canvas.h)}
      title: {y: $(0.58 * canvas.h - 16 * canvas.unit), h: $(0.45 * canvas.h)}
      body: {y: $(0.58 * canvas.h + 52 * canvas.unit), h: $(0.42 * canvas.h - 92 * canvas.unit)}
  quote:
    style: [plain-quote, poster-page]
    children:
      band: {h: $(canvas.h)}
      body: {weight: 800, lineHeight: 1.14, letterSpacing: $(0.8 * titleTracking * titleSize)}
