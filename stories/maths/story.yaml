# What a derivative is: a secant closes in on a tangent, and the algebra follows.
# Only the two points of the curve have coordinates. Every annotation is tied to one of them, or to a part of the formula.
title: The slope of a curve
theme: dark
vars:
  slow: {tween: 2.5s, easing: sine-in-out}
  tints: {step: $warm, slope: $good}
styles:
  side: {stroke: $warm, color: $warm, fontSize: 24, margin: 0, enter: {reveal: 0}}
story:
  - create@a: {value: 1.25}
  - create@step: {value: 1.2}
  - create@graph:
      layer: {w: 540, h: 480, x: 380, y: 420, range: [[-1, 3], [-1, 8]], axes: {x: $x$, y: $y$, ticks: [1, 2]}}
      children:
        curve: {plot: u^2, stroke: $accent, strokeWidth: 5, cap: round}
      enter: {reveal: 0}
      with: 1.5s
  - create@title: {text: How steep is a curve?, style: heading, fontSize: 46, anchor: left, x: 80, y: 76, with: $smooth}
  - create@column: {layer: 560x480, rightOf: graph, margin: 50}
  - create@column.formula: {math: 'f(x) = x^2', fontSize: 46, colors: $tints, enter: {reveal: 0}, with: 1.5s}
  - pause: Start with a parabola.

  - morph@title: {text: How steep is a curve between two points?, with: $glide}
  - create@graph.secant:
      plot: a.value^2 + (2 * a.value + step.value) * (u - a.value)
      stroke: $good
      strokeWidth: 4
      enter: {reveal: 0}
      with: $glide
  - create@graph.far: {circle: 18, x: $(a.value + step.value), y: $((a.value + step.value)^2), fill: $warm, enter: {scale: 0}, with: $bouncy}
  - create@graph.near: {circle: 18, x: $(a.value), y: $(a.value^2), enter: {scale: 0}, with: $bouncy}
  - create@graph.run: {brace: [near, far], side: bottom, label: $h$, style: side, with: $glide}
  - create@graph.rise: {brace: [near, far], side: right, label: rise, style: side, with: $glide}
  - morph@column.formula: {math: '\part{slope}{m} = \frac{(x + \part{step}{h})^2 - x^2}{\part{step}{h}}', with: $glide}
  - create@reading:
      text: 'x = $(format(a.value, ".2f"))    h = $(format(step.value, ".2f"))    m = $(format(2 * a.value + step.value, ".2f"))'
      font: monospace
      style: caption
      fontSize: 24
      below: column.formula
      margin: 90
      with: $glide
  - pause: The slope is the rise over the run.

  - morph@column.formula:
      math: '\part{slope}{m} = \frac{\part{plus}{x^2} + 2x\part{step}{h} + \part{step}{h}^2 - \part{minus}{x^2}}{\part{step}{h}}'
      with: $glide
  - pause: Multiply out the square.
  - create@cancel: {line: [column.formula.plus, column.formula.minus], curve: 1.4, gap: 6, label: cancel, fontSize: 22, stroke: $bad, color: $bad, enter: {reveal: 0}, with: $glide}
  - set@column.formula: {plus.color: $bad, minus.color: $bad, with: $glide}
  - pause: The two squares cancel.
  - destroy: cancel
    with: 300ms
  - morph@column.formula: {math: '\part{slope}{m} = \frac{2x\part{step}{h} + \part{step}{h}^2}{\part{step}{h}}', with: $glide}
  - pause: Every term that is left has an h.
  - morph@column.formula: {math: '\part{slope}{m} = 2x + \part{step}{h}', with: $glide}
  - pause: And h divides out.

  - morph@title: {text: How steep is a curve at one point?, with: $glide}
  - destroy: graph.rise
    with: $glide
  - set: {step.value: 0, with: $slow}
  - wait: step
  - destroy: graph.run
    with: 300ms
  - destroy: graph.far
  - morph@column.formula: {math: '\part{slope}{m} = 2x', fontSize: 72, with: $glide}
  - pause: As h shrinks, the secant becomes the tangent.

  - morph@column.formula: {math: "\\part{slope}{f'(x)} = 2x", with: $glide}
  - set: {a.value: -0.5, with: $slow}
  - wait: a
  - set: {a.value: 2, with: $slow}
