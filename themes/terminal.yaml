# A console: one monospaced font, a green prompt, and a window that shrinks to the status line of each page.
theme: plain

vars:
  paper: "#0c100e"
  ink: "#dbe7de"
  muted: "#8fa497"
  surface: "#141b17"
  edge: "#27352d"
  accent: "#5fe88f"
  onAccent: "#0c100e"
  second: "#62d4e8"
  good: "#b4e863"
  warm: "#f2c55c"
  bad: "#ff8478"
  codeTheme: terminal
  palette: [$accent, $warm, $second, "#e89ae0", $bad, $muted]
  titleFont: JetBrains Mono
  bodyFont: JetBrains Mono
  titleTracking: -0.03
  coverSize: $(64 * canvas.unit)
  sectionSize: $(56 * canvas.unit)
  titleSize: $(42 * canvas.unit)
  bodySize: $(27 * canvas.unit)
  smallSize: $(15 * canvas.unit)
  pageMargin: $(88 * canvas.unit)
  footerY: $(canvas.h - 18 * canvas.unit)
  cornerRadius: $(4 * canvas.unit)
  glide: {tween: 600ms, easing: [0.5, 0, 0.1, 1]}

defaults:
  markdown: {lineHeight: 1.46}
  code: {fontSize: $(25 * canvas.unit)}
  table: {fontSize: $(25 * canvas.unit)}
  chart: {fontSize: $(20 * canvas.unit)}

styles:
  terminal-prompt:
    w: $(13 * canvas.unit)
    h: $(22 * canvas.unit)
    stroke: $accent
    strokeWidth: $(4 * canvas.unit)
    z: -1
  terminal-status:
    children:
      window:
        rect: [$(canvas.w), $(36 * canvas.unit)]
        anchor: bottom
        y: $(canvas.h)
        fill: $surface
        stroke: $surface
        strokeWidth: 0
        z: -2
      title: {color: $accent}
      number: {color: $accent}
  terminal-page:
    style: terminal-status
    children:
      prompt:
        path: M0,0 L1,1 L0,2
        style: terminal-prompt
        x: $(pageMargin - 32 * canvas.unit)
        y: $(titleTop + titleHeight / 2)
  terminal-cover:
    children:
      window:
        rect: [$(canvas.w - 128 * canvas.unit), $(canvas.h - 128 * canvas.unit)]
        anchor: bottom
        y: $(canvas.h - 64 * canvas.unit)
        radius: $(12 * canvas.unit)
        fill: $surface
        stroke: $edge
        strokeWidth: $(1.5 * canvas.unit)
        z: -2
      buttons:
        line: [[$(96 * canvas.unit), $(94 * canvas.unit)], [$(146 * canvas.unit), $(94 * canvas.unit)]]
        stroke: "#3a4d42"
        strokeWidth: $(14 * canvas.unit)
        cap: round
        dash: [0.01, $(24 * canvas.unit)]
        z: -1
      title:
        x: $(144 * canvas.unit)
        w: $(canvas.w - 288 * canvas.unit)
        h: $(0.55 * canvas.h - 128 * canvas.unit)
        color: $accent
        lineHeight: 1.14
      body: {x: $(144 * canvas.unit), w: $(canvas.w - 288 * canvas.unit), h: $(0.45 * canvas.h - 120 * canvas.unit)}

  page: {style: [plain-page, terminal-page]}
  image-right: {style: [plain-image-right, terminal-status]}
  image-left: {style: [plain-image-left, terminal-status]}
  center: {style: [plain-center, terminal-status]}
  cover: {style: [plain-cover, terminal-cover]}
  section:
    style: [plain-section, terminal-cover]
    children:
      window: {h: $(0.62 * canvas.h), y: $(0.81 * canvas.h)}
      buttons: null
      title: {h: $(0.36 * canvas.h - 32 * canvas.unit)}
      body: {y: $(0.55 * canvas.h + 24 * canvas.unit), h: $(0.26 * canvas.h - 48 * canvas.unit)}
  quote:
    style: [plain-quote, terminal-status]
    children:
      body: {fontSize: $(0.95 * titleSize), lineHeight: 1.42}
