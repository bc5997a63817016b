params:
  title: Untitled
  regions: [{name: North, sales: 42}, {name: East, sales: 68}, {name: South, sales: 55}, {name: West, sales: 91}]
size: 1080x580
background: $surface
radius: 28
clip: true
shadow: true
children:
  mark: {rect: 8x48, radius: 4, x: 64, y: 70, fill: $accent}
  axis: {rect: [$(self.w - 120), 2], y: 491, fill: $muted}
  heading: {text: $title, fontSize: 44, weight: 700, anchor: left, x: 88, y: 70}
story:
  - include: ./palette
  - wait: 700ms
  - for@region:
      in: $regions
      index: i
      stagger: 100ms
      do:
        - create@bar$(i):
            rect: [150, $(region.sales * 3.4)]
            anchor: bottom
            x: $(180 + 240 * i)
            y: 490
            fill: "linear-gradient(#38bdf8, #6366f1)"
            enter: {h: 0}
            with: $snappy
        - create@sales$(i):
            text: $(format(region.sales, "$d"))M
            fontSize: 28
            weight: 600
            x: $(180 + 240 * i)
            y: $(464 - region.sales * 3.4)
            enter: {opacity: 0, y: 464}
            with: $snappy
        - create@name$(i): {text: $(region.name), fontSize: 26, color: $muted, x: $(180 + 240 * i), y: 528, with: $smooth}
