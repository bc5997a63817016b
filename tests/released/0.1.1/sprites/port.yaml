params: {name: Port}
size: 24x24
children:
  ring: {circle: 24, fill: "#0b2239", stroke: "#f8fafc", strokeWidth: 4}
  label: {text: $name, fontSize: 22, weight: 600, y: -24, shadow: 0 1 6 black}
