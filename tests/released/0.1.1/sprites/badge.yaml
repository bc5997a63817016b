params: {label: A, tint: "#38bdf8"}
size: 70x70
children:
  frame: {rect: [$(self.w - 6), $(self.h - 6)], radius: 16, fill: "#1e293b", stroke: $tint, strokeWidth: 6}
  letter: {text: $label, fontSize: 56, weight: 700, color: $tint}
