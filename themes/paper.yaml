# A printed book: warm paper, a serif, fine rules and one red.
theme: plain

vars:
  paper: "#f9f5ec"
  ink: "#29221c"
  muted: "#685d50"
  surface: "#fffdf8"
  edge: "#ddd3c0"
  accent: "#9c2b1f"
  second: "#2c5777"
  good: "#3f6b3a"
  warm: "#8f5c0a"
  bad: "#a3264f"
  codeTheme: paper
  palette: [$accent, $second, "#b98a2b", $good, "#6b4a7d", $muted]
  titleFont: DejaVu Serif
  bodyFont: DejaVu Serif
  titleWeight: 400
  titleTracking: -0.028
  coverSize: $(68 * canvas.unit)
  sectionSize: $(56 * canvas.unit)
  titleSize: $(46 * canvas.unit)
  bodySize: $(28 * canvas.unit)
  smallSize: $(15 * canvas.unit)
  pageMargin: $(96 * canvas.unit)
  bodyHeight: $(canvas.h - bodyTop - 76 * canvas.unit)
  cornerRadius: $(3 * canvas.unit)

defaults:
  markdown: {lineHeight: 1.46}
  table: {fontSize: $(26 * canvas.unit)}
  chart: {fontSize: $(20 * canvas.unit)}

styles:
  paper-page:
    children:
      rule:
        rect: [$pageWidth, $(canvas.unit)]
        anchor: left
        x: $pageMargin
        y: $(canvas.h - 56 * canvas.unit)
        fill: "#c9bda5"
        z: -1
      title: {color: $accent}
  paper-cover:
    children:
      frame:
        rect: [$(canvas.w - 64 * canvas.unit), $(canvas.h - 64 * canvas.unit)]
        stroke: "#c9bda5"
        strokeWidth: $(canvas.unit)
        z: -1
      rule:
        rect: [$(220 * canvas.unit), $(canvas.unit)]
        anchor: left
        x: $(canvas.w / 2 - 110 * canvas.unit)
        y: $(0.52 * canvas.h + 36 * canvas.unit)
        fill: $accent
        z: -1
      ornament:
        diamond: $(22 * canvas.unit)
        y: $(0.52 * canvas.h + 36 * canvas.unit)
        fill: $accent
        stroke: $paper
        strokeWidth: $(6 * canvas.unit)
      title: {anchor: bottom, x: $(canvas.w / 2), y: $(0.52 * canvas.h), align: center, lineHeight: 1.14}
      body:
        anchor: top
        x: $(canvas.w / 2)
        y: $(0.52 * canvas.h + 72 * canvas.unit)
        h: $(0.48 * canvas.h - 128 * canvas.unit)
        align: center

  page: {style: [plain-page, paper-page]}
  image-right:
    style: [plain-image-right, paper-page]
    children:
      rule: {w: $besideWidth}
  image-left:
    style: [plain-image-left, paper-page]
    children:
      rule: {x: $(0.45 * canvas.w + columnGap), w: $besideWidth}
  center: {style: [plain-center, paper-page]}
  cover: {style: [plain-cover, paper-cover]}
  section:
    style: [plain-section, paper-cover]
    children:
      frame: null
      title: {italic: true, color: $accent}
  quote:
    style: [plain-quote, paper-page]
    children:
      body: {italic: true, fontSize: $(0.95 * titleSize), lineHeight: 1.38}
