# White and cobalt, in the Swiss manner. A block of colour opens the talk and narrows to a stripe beside each page.
theme: plain

vars:
  paper: "#ffffff"
  ink: "#111827"
  muted: "#566074"
  surface: "#f4f6fb"
  edge: "#e1e6f0"
  accent: "#1f47e0"
  second: "#7a2fd6"
  good: "#047857"
  warm: "#c2410c"
  bad: "#be123c"
  palette: [$accent, "#ff6a3d", "#0fa37f", "#f5b014", "#8b5cf6", "#8a94a8"]
  titleWeight: 650
  pageMargin: $(88 * canvas.unit)
  cornerRadius: $(8 * canvas.unit)

styles:
  light-page:
    children:
      block: {rect: [$(14 * canvas.unit), $(canvas.h)], anchor: top-left, x: 0, y: 0, fill: $accent, z: -2}
  light-cover:
    style: light-page
    children:
      block: {w: $(0.27 * canvas.w)}
      dot:
        circle: $(0.13 * canvas.w)
        x: $(0.27 * canvas.w)
        y: $(canvas.h - 0.12 * canvas.w)
        fill: "#ff6a3d"
        z: -1
      title: {x: $(0.37 * canvas.w), w: $(0.63 * canvas.w - pageMargin)}
      body: {x: $(0.37 * canvas.w), w: $(0.63 * canvas.w - pageMargin)}

  page: {style: [plain-page, light-page]}
  image-right: {style: [plain-image-right, light-page]}
  image-left:
    style: [plain-image-left, light-page]
    children:
      block: {x: $(0.45 * canvas.w)}
  center: {style: [plain-center, light-page]}
  cover:
    style: [plain-cover, light-cover]
    children:
      title: {fontSize: $(0.9 * coverSize), letterSpacing: $(1.2 * titleTracking * coverSize)}
      body: {fontSize: $(0.84 * bodySize)}
  section:
    style: [plain-section, light-cover]
    children:
      block: {w: $(0.12 * canvas.w)}
      dot: {w: $(0.05 * canvas.w), h: $(0.05 * canvas.w), x: $(0.12 * canvas.w), y: $(0.55 * canvas.h - 0.52 * sectionSize)}
      title: {x: $(0.19 * canvas.w), w: $(0.81 * canvas.w - pageMargin)}
      body: {x: $(0.19 * canvas.w), w: $(0.81 * canvas.w - pageMargin)}
  quote:
    style: [plain-quote, light-page]
    children:
      block: {w: $(0.07 * canvas.w)}
      body: {weight: 500, letterSpacing: $(0.6 * titleTracking * titleSize)}
      footer: {x: $(0.15 * canvas.w), w: $(0.7 * canvas.w)}
