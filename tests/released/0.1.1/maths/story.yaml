# What a derivative is: a secant closes in on a tangent, and the algebra follows.
title: The slope of a curve
vars:
  slow: {tween: 2.5s, easing: sine-in-out}
  tints: {step: $warm, slope: $good}
styles:
  formula: {fontSize: 46, x: 960, y: 330, colors: $tints}
story:
  - include: ../themes/dark.yaml
  - create@title: {text: How steep is a curve?, fontSize: 46, weight: 700, anchor: left, x: 80, y: 76, with: $smooth}
  - create@a: {value: 1}
  - create@step: {value: 1.4}
  - create@graph:
      layer: {w: 540, h: 500, x: 380, y: 400, range: [[-1, 3], [-1, 8]], axes: {grid: true}}
      children:
        curve: {plot: u^2, over: [-1, 3], stroke: $accent, strokeWidth: 5, cap: round}
      enter: {reveal: 0}
      with: 1.5s
  - create@formula: {math: 'f(x) = x^2', style: formula, enter: {reveal: 0}, with: 1.5s}
  - pause: Start with a parabola.

  - morph@title: {text: How steep is a curve between two points?, with: $glide}
  - create@graph.secant:
      plot: a.value^2 + (2 * a.value + step.value) * (u - a.value)
      over: [-1, 3]
      stroke: $good
      strokeWidth: 4
      enter: {reveal: 0}
      with: $glide
  - create@graph.run:
      line: [[$(a.value), $(a.value^2)], [$(a.value + step.value), $(a.value^2)], [$(a.value + step.value), $((a.value + step.value)^2)]]
      stroke: $warm
      dash: [8, 6]
      enter: {reveal: 0}
      with: $glide
  - create@graph.far: {circle: 18, x: $(a.value + step.value), y: $((a.value + step.value)^2), fill: $warm, enter: {scale: 0}, with: $bouncy}
  - create@graph.near: {circle: 18, x: $(a.value), y: $(a.value^2), enter: {scale: 0}, with: $bouncy}
  - morph@formula: {math: '\part{slope}{m} = \frac{(x + \part{step}{h})^2 - x^2}{\part{step}{h}}', with: $glide}
  - create@reading:
      text: 'x = $(format(a.value, ".2f"))    h = $(format(step.value, ".2f"))    m = $(format(2 * a.value + step.value, ".2f"))'
      font: monospace
      style: note
      x: 960
      y: 480
      with: $glide
  - pause: The slope is the rise over the run.

  - morph@formula: {math: '\part{slope}{m} = \frac{x^2 + 2x\part{step}{h} + \part{step}{h}^2 - x^2}{\part{step}{h}}', with: $glide}
  - pause: Multiply out the square.
  - morph@formula: {math: '\part{slope}{m} = \frac{2x\part{step}{h} + \part{step}{h}^2}{\part{step}{h}}', with: $glide}
  - pause: The two squares cancel.
  - morph@formula: {math: '\part{slope}{m} = 2x + \part{step}{h}', with: $glide}
  - pause: And h divides out.

  - morph@title: {text: How steep is a curve at one point?, with: $glide}
  - set: {step.value: 0, with: $slow}
  - wait: step
  - destroy: [graph.far, graph.run]
  - morph@formula: {math: '\part{slope}{m} = 2x', fontSize: 72, with: $glide}
  - pause: As h shrinks, the secant becomes the tangent.

  - morph@formula: {math: "\\part{slope}{f'(x)} = 2x", with: $glide}
  - set: {a.value: -0.5, with: $slow}
  - wait: a
  - set: {a.value: 2, with: $slow}
