# A derivation: completing the square. The formula stands at the centre, and every note follows a part of it.
title: Completing the square
theme: dark
styles:
  remark: {stroke: $warm, color: $warm, fontSize: 28, margin: 14}
story:
  - create@title: {text: Where the quadratic formula comes from, style: heading, fontSize: 46, anchor: left, x: 80, y: 76}
  - create@eq:
      math: '\part{left}{ax^2 + bx} + \part{c}{c} = 0'
      fontSize: 72
      revealBy: stroke
      enter: {reveal: 0}
      with: 1.5s
  - create@why: {markdown: 'Any quadratic equation, with $a \ne 0$', fontSize: 36, color: $muted, below: eq, margin: 150, with: $glide}
  - pause: We want x alone on one side.

  - morph@eq: {math: '\part{left}{x^2 + \part{b}{\frac{b}{a}}x} = \part{right}{-\frac{\part{c}{c}}{a}}', with: $glide}
  - set: {why.markdown: Divide by $a$ and move the constant across, with: $glide}
  - wait: eq
  - create@note: {brace: eq.left, label: nearly a square, style: remark, enter: {reveal: 0}, with: $glide}
  - pause: The left side lacks only a constant.

  - morph@eq:
      math: >-
        \part{left}{x^2 + \part{b}{\frac{b}{a}}x + \part{added}{\frac{b^2}{4a^2}}}
        = \part{right}{\part{again}{\frac{b^2}{4a^2}} - \frac{\part{c}{c}}{a}}
      parts: {added: {color: $accent}, again: {color: $accent}}
      with: $glide
  - set: {note.label: a square, why.markdown: 'Add the square of [half the coefficient of $x$]{#half}', why.half.color: $accent, with: $glide}
  - wait: eq
  - create@both:
      line: [eq.added, eq.again]
      curve: 3
      label: on both sides
      fontSize: 24
      stroke: $accent
      color: $accent
      startArrow: open
      endArrow: open
      with: $smooth
  - pause: Adding it to both sides keeps the balance.

  - destroy: both
    with: 300ms
  - morph@eq:
      math: '\part{left}{\left(x + \part{b}{\frac{b}{2a}}\right)^2} = \part{right}{\frac{\part{test}{b^2 - 4a\part{c}{c}}}{4a^2}}'
      with: $glide
  - set: {why.markdown: Write it as that square, with: $glide}
  - pause: Now x appears only once.

  - destroy: note
    with: 300ms
  - morph@eq:
      math: '\part{left}{x + \part{b}{\frac{b}{2a}}} = \part{right}{\pm\frac{\sqrt{\part{test}{b^2 - 4a\part{c}{c}}}}{2a}}'
      with: $glide
  - set: {why.markdown: Take both square roots, with: $glide}
  - pause: A square has two roots.

  - morph@eq: {math: 'x = \frac{\part{b}{-b} \pm \sqrt{\part{test}{b^2 - 4a\part{c}{c}}}}{2a}', with: $glide}
  - set: {why.markdown: The quadratic formula, with: $glide}
  - wait: eq
  - create@frame: {rect: , around: eq, margin: 28, radius: 16, stroke: $good, strokeWidth: 3, enter: {reveal: 0}, with: $glide}
  - pause: That is the formula.

  - destroy: frame
    with: 300ms
  - set: {eq.test.color: $warm, why.markdown: 'Two real roots if it is positive, one if it is zero, and otherwise none', with: $glide}
  - create@name: {brace: eq.test, side: top, label: the discriminant, style: remark, margin: 24, enter: {reveal: 0}, with: $glide}
