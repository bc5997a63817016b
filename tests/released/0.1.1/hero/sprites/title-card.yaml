params: {title: Untitled, subtitle: ""}
size: 680x300
background: $surface
radius: 28
clip: true
shadow: true
children:
  mark: {rect: 10x150, radius: 5, x: 60, fill: $accent}
  heading: {text: $title, fontSize: 80, weight: 700, anchor: left, x: 96, y: 122}
  subheading: {text: $subtitle, fontSize: 30, color: $muted, anchor: left, x: 100, y: 200}
story:
  - include: ./palette
