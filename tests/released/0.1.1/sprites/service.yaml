# A box in a diagram.
params: {name: Service, role: "", tint: $accent}
size: 200x110
children:
  box: {rect: [$(self.w), $(self.h)], radius: 16, fill: $surface, stroke: $tint, strokeWidth: 3}
  label: {text: $name, fontSize: 28, weight: 600, y: $(self.h / 2 - 14)}
  detail: {text: $role, fontSize: 18, color: $muted, y: $(self.h / 2 + 22)}
