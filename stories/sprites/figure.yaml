# A headline number that counts up.
params: {label: Figure, amount: 0, form: ",d", change: "", tint: $good}
size: 352x250
background: $surface
radius: 20
children:
  count: {value: 0}
  caption: {text: $label, style: caption, fontSize: 24, anchor: left, x: 32, y: 50}
  figure: {text: '$(format(count.value, form))', fontSize: 76, weight: 700, letterSpacing: -2, anchor: left, x: 30, y: 126}
  trend: {text: $change, fontSize: 24, weight: 600, color: $tint, anchor: left, x: 32, y: 202}
story:
  - set: {count.value: $amount, with: {tween: 1.1s, easing: cubic-out}}
