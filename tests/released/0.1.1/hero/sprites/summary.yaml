params: {title: Untitled, growth: 0}
size: 720x440
background: $surface
radius: 56
clip: true
shadow: true
children:
  mark: {triangle: 110x96, x: 180, y: 180, fill: "#34d399"}
  count: {value: 0}
  figure: {text: $(round(count.value))%, fontSize: 160, weight: 700, anchor: left, x: 260, y: 180}
  heading: {text: $title, fontSize: 44, weight: 700, y: 340}
story:
  - include: ./palette
  - set: {count.value: $growth, with: {tween: 1.4s, easing: cubic-out}}
