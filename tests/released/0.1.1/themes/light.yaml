# Start a story with `- include: PATH/light.yaml`. `dark.yaml` has the same names, so the two can be swapped.
background: "#fbfaf7"
foreground: "#1c2433"
vars:
  accent: "#0369a1"
  second: "#7c3aed"
  good: "#047857"
  warm: "#c2570c"
  bad: "#be123c"
  muted: "#5b6678"
  surface: "#efede6"
  edge: "#cfcbbf"
  onAccent: "#ffffff"
story:
  - include: ./layouts.yaml
