# Black on white, with no decoration. The other themes start from this one, and so can yours.
background: $paper
foreground: $ink

vars:
  paper: "#ffffff"
  ink: "#16181d"
  muted: "#5c6370"
  surface: "#f5f6f8"
  edge: "#dfe2e8"
  accent: "#1d4ed8"
  onAccent: "#ffffff"
  second: "#7c3aed"
  good: "#047857"
  warm: "#b45309"
  bad: "#be123c"
  palette: ["#2563eb", "#f59e0b", "#0d9b73", "#8b5cf6", "#e11d48", "#8a919e"]
  codeTheme: auto

  titleFont: Inter
  bodyFont: Inter
  titleWeight: 700
  # The room after each letter of a title, in font sizes.
  titleTracking: -0.022
  coverSize: $(80 * canvas.unit)
  sectionSize: $(64 * canvas.unit)
  titleSize: $(48 * canvas.unit)
  bodySize: $(32 * canvas.unit)
  smallSize: $(16 * canvas.unit)

  pageMargin: $(80 * canvas.unit)
  pageWidth: $(canvas.w - 2 * pageMargin)
  columnGap: $(56 * canvas.unit)
  cornerRadius: $(10 * canvas.unit)
  titleTop: $(40 * canvas.unit)
  titleHeight: $(100 * canvas.unit)
  bodyTop: $(titleTop + titleHeight + 16 * canvas.unit)
  bodyHeight: $(canvas.h - bodyTop - 64 * canvas.unit)
  footerY: $(canvas.h - 34 * canvas.unit)
  # The width of the text beside a picture that takes a side.
  besideWidth: $(0.55 * canvas.w - pageMargin - columnGap)

  glide: {tween: 800ms, easing: [0.4, 0, 0.2, 1]}

defaults:
  slide: {with: $glide}
  text: {font: $bodyFont, fontSize: $bodySize}
  markdown: {lineHeight: 1.36, accent: $accent}
  code: {fontSize: $(26 * canvas.unit), lineHeight: 1.45, theme: $codeTheme}
  math: {fontSize: $(44 * canvas.unit)}
  table: {fontSize: $(28 * canvas.unit), accent: $accent}
  chart: {fontSize: $(22 * canvas.unit), colors: $palette}
  diagram: {fontSize: $(32 * canvas.unit), accent: $accent}
  line: {stroke: $muted, strokeWidth: $(3 * canvas.unit), gap: $(8 * canvas.unit)}

styles:
  # Looks.
  heading: {font: $titleFont, weight: $titleWeight, lineHeight: 1.12}
  caption: {fontSize: $(20 * canvas.unit), color: $muted}
  panel: {fill: $surface, stroke: $edge, strokeWidth: $(canvas.unit), radius: $cornerRadius}
  card: {background: $surface, radius: $cornerRadius}
  picture: {radius: $cornerRadius}

  # Places.
  body: {anchor: top-left, x: $pageMargin, y: $bodyTop, w: $pageWidth, h: $bodyHeight}
  left: {style: body, w: $((pageWidth - columnGap) / 2)}
  right: {style: left, x: $((canvas.w + columnGap) / 2)}
  left-side: {anchor: top-left, x: 0, y: 0, w: $(0.45 * canvas.w), h: $(canvas.h)}
  right-side: {style: left-side, x: $(0.55 * canvas.w)}

  # Masters. A theme decorates one by defining it again, over its `plain-` form.
  page: {style: plain-page}
  columns:
    style: page
    children:
      body: {style: left}
      right: {markdown: "", style: right, fontSize: $bodySize, fit: shrink}
  image:
    style: page
    children:
      image: {rect: , style: body, h: $(bodyHeight - 72 * canvas.unit), fill: none}
      body: {style: caption, y: $(bodyTop + bodyHeight - 56 * canvas.unit), h: $(56 * canvas.unit), align: center}
  image-left: {style: plain-image-left}
  image-right: {style: plain-image-right}
  cover: {style: plain-cover}
  section: {style: plain-section}
  center: {style: plain-center}
  quote: {style: plain-quote}

  plain-footer:
    children:
      footer:
        markdown: ""
        anchor: left
        x: $pageMargin
        y: $footerY
        w: $(pageWidth - 80 * canvas.unit)
        fontSize: $smallSize
        fit: shrink
        color: $muted
      number:
        text: $(slide.number)
        anchor: right
        x: $(canvas.w - pageMargin)
        y: $footerY
        fontSize: $smallSize
        color: $muted

  plain-page:
    style: plain-footer
    children:
      title:
        markdown: ""
        style: heading
        fit: shrink
        anchor: left
        x: $pageMargin
        y: $(titleTop + titleHeight / 2)
        w: $pageWidth
        h: $titleHeight
        fontSize: $titleSize
        letterSpacing: $(titleTracking * titleSize)
        balance: true
      body: {markdown: "", style: body, fontSize: $bodySize, fit: shrink}

  plain-image-right:
    style: plain-page
    children:
      image: {rect: , style: right-side, fill: none}
      title: {anchor: bottom-left, y: $(0.26 * canvas.h), w: $besideWidth, h: $(0.26 * canvas.h - titleTop)}
      body:
        y: $(0.26 * canvas.h + 28 * canvas.unit)
        w: $besideWidth
        h: $(0.74 * canvas.h - 100 * canvas.unit)
        fontSize: $(0.9 * bodySize)
      footer: {w: $(besideWidth - 60 * canvas.unit)}
      number: {x: $(pageMargin + besideWidth)}

  plain-image-left:
    style: plain-image-right
    children:
      image: {style: left-side}
      title: {x: $(0.45 * canvas.w + columnGap)}
      body: {x: $(0.45 * canvas.w + columnGap)}
      footer: {x: $(0.45 * canvas.w + columnGap)}
      number: {x: $(canvas.w - pageMargin)}

  plain-cover:
    children:
      title:
        markdown: ""
        style: heading
        fit: shrink
        anchor: bottom-left
        x: $pageMargin
        y: $(0.55 * canvas.h)
        balance: true
        w: $(0.86 * pageWidth)
        h: $(0.4 * canvas.h)
        fontSize: $coverSize
        lineHeight: 1.06
        letterSpacing: $(1.3 * titleTracking * coverSize)
      body:
        markdown: ""
        anchor: top-left
        x: $pageMargin
        y: $(0.55 * canvas.h + 32 * canvas.unit)
        w: $(0.86 * pageWidth)
        h: $(0.45 * canvas.h - 88 * canvas.unit)
        fontSize: $(0.9 * bodySize)
        fit: shrink
        balance: true
        color: $muted

  plain-section:
    style: plain-cover
    children:
      title: {fontSize: $sectionSize, letterSpacing: $(1.2 * titleTracking * sectionSize)}

  plain-center:
    style: plain-page
    children:
      title:
        anchor: bottom
        x: $(canvas.w / 2)
        y: $(0.5 * canvas.h)
        h: $(0.5 * canvas.h - 64 * canvas.unit)
        align: center
        fontSize: $(1.2 * titleSize)
        letterSpacing: $(1.2 * titleTracking * titleSize)
      body:
        anchor: top
        x: $(canvas.w / 2)
        y: $(0.5 * canvas.h + 24 * canvas.unit)
        h: $(0.5 * canvas.h - 88 * canvas.unit)
        align: center
        balance: true

  plain-quote:
    style: plain-page
    children:
      title:
        anchor: bottom-left
        x: $(0.15 * canvas.w)
        y: $(150 * canvas.unit)
        w: $(0.72 * canvas.w)
        h: $(86 * canvas.unit)
        fontSize: $(0.6 * titleSize)
        letterSpacing: 0
        color: $accent
      body:
        anchor: left
        x: $(0.15 * canvas.w)
        y: $(canvas.h / 2 + 10 * canvas.unit)
        w: $(0.72 * canvas.w)
        h: $(canvas.h - 312 * canvas.unit)
        font: $titleFont
        fontSize: $titleSize
        lineHeight: 1.3
        balance: true
