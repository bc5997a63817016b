# Play this with `segue story.yaml`, and edit it while it plays. Space goes on to the next stop.
title: My story
size: 1280x720
theme: ./theme.yaml

story:
  # A slide says what the whole screen shows.
  - slide@hello:
      with: $rise
      enter: {opacity: 0, y: +=30}
      notes: What you write here shows in the presenter's view.
      children:
        logo: {circle: 300, x: 1000, y: 360, fill: $glow}
        title: {text: "Hello, Segue", style: headline, y: 320}
        subtitle: {text: "Write a story, and watch it move.", style: caption, y: 410}

  # Names that were on the last slide morph. New ones enter, and the rest leave.
  - slide@ideas:
      with: $rise
      enter: {opacity: 0, y: +=60}
      children:
        logo: {star: 88, x: 1136, y: 130, fill: $glow}
        title: {text: Three ideas, style: heading}
        sprites:
          ./sprites/card: Sprites
          body: Shapes, text and files of your own, all by name.
          x: 270
          y: 400
        actions:
          ./sprites/card: Actions
          body: Create, set, morph and wait, one after another.
          tint: $second
          x: 640
          y: 400
          with: {tween: 630ms, easing: expo-out, delay: 390ms}
        stops:
          ./sprites/card: Stops
          body: The story holds until you are ready to go on.
          tint: $third
          x: 1010
          y: 400
          with: {tween: 630ms, easing: expo-out, delay: 510ms}

  - slide@journey:
      children:
        title: {text: Your turn, style: heading}
        route:
          path: M 140,580 C 460,580 420,330 680,380 S 1000,420 1120,220
          stroke: $glow
          strokeWidth: 8
          cap: round
          trimEnd: 0
        logo: {circle: 44, x: 140, y: 580, fill: white}

  # Between slides, actions animate whatever has a name. Those with no `wait` between them run together.
  - wait: all
  - set: {route.trimEnd: 1, with: 2s}
  - motion@logo: {along: route, with: 2s}
  - wait: logo
  - morph@logo: {heart: 120, fill: $third, with: $bouncy}
