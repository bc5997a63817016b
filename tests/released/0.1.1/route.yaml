# A follower and a trim that are given the same animation stay together.
title: The voyage
background: "#0b2239"
vars:
  voyage: {tween: 6s, easing: sine-in-out}
  course: "M 200,520 C 330,640 470,560 500,440 S 560,230 680,250 S 800,470 920,420 S 1040,330 1090,220"
  ports:
    - {name: Amber Bay, at: 0, after: 0}
    - {name: Gull Rock, at: 0.52, after: 2.9}
    - {name: North Light, at: 1, after: 5.6}
styles:
  land: {fill: "#14532d", stroke: "#1f7a6d66", strokeWidth: 22, join: round}
children:
  west: {path: "M -400,120 C -60,60 150,140 230,230 S 330,330 290,400 S 190,470 170,540 S 60,700 -400,900 Z", style: land}
  north: {path: "M 540,130 C 570,50 700,30 770,90 S 800,190 730,215 S 500,230 540,130 Z", style: land}
  south: {path: "M 580,560 C 610,470 690,450 750,510 S 920,520 940,610 S 760,720 680,690 S 560,640 580,560 Z", style: land}
  east: {path: "M 1700,-200 L 1000,-200 C 940,20 1000,140 1080,190 S 1160,300 1150,400 S 1300,620 1700,700 Z", style: land}
  plan: {path: $course, stroke: "#ffffff40", strokeWidth: 3, cap: round, dash: [1, 10]}
  wake: {path: $course, stroke: "#fbbf24", strokeWidth: 6, cap: round, trimEnd: 0}
  ship: {chevron: 34x28, fill: white, along: wake, orient: true, z: 1, shadow: 0 3 8 black}
  log:
    layer: {layout: row, padding: [14, 26], background: "#020617cc", radius: 18}
    space: screen
    anchor: bottom-left
    x: 32
    y: 688
    children:
      miles: {text: '$(format(ship.at * 1240, ",d")) nautical miles', fontSize: 28, weight: 600}
story:
  - wait: 500ms
  - set@camera: {x: 200, y: 520, zoom: 2, with: 1.2s}
  - wait: camera
  - set: {wake.trimEnd: 1, with: $voyage}
  - motion@ship: {with: $voyage}
  - set@camera: {x: 1090, y: 240, with: $voyage}
  - for@port:
      in: $ports
      index: i
      stagger: 0
      do:
        - wait: $(port.after)
        - create@port$(i): {./sprites/port: $(port.name), along: wake, at: $(port.at), enter: {scale: 0}, with: $bouncy}
  - wait: all
  - set@camera: {fit: wake, padding: 130, with: 1.6s}
