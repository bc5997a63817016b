vars:
  accent: "#38bdf8"
  surface: "#1e293b"
  muted: "#94a3b8"
