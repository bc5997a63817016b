# Start a story with `- include: PATH/dark.yaml`. `light.yaml` has the same names, so the two can be swapped.
background: "#0b1120"
foreground: "#f1f5f9"
vars:
  accent: "#38bdf8"
  second: "#a78bfa"
  good: "#34d399"
  warm: "#fbbf24"
  bad: "#fb7185"
  muted: "#94a3b8"
  surface: "#172033"
  edge: "#334155"
  onAccent: "#0b1120"
story:
  - include: ./layouts.yaml
