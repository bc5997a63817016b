# An algorithm that the story itself runs. Edit primes.csv, or try `--var wanted=7`, and the steps follow.
title: Binary search
theme: dark
data: {rows: primes.csv}
vars:
  wanted: 23
  step: {tween: 700ms, easing: sine-in-out}
styles:
  cell: {background: $edge, radius: 12}
story:
  - slide@search:
      style: page
      notes: The list is in order, so one look at its middle rules out half of it.
      children:
        title: Is $(wanted) in the list?
        number: null
        cells: {layer: , layout: row, gap: 8}
        verdict: {text: Start with all $(len(rows)) numbers, fontSize: 36, below: cells, margin: 90}
        # What is left to search runs from `low` to `high`.
        low: {value: 0}
        high: {value: $(len(rows) - 1)}
        middle: {value: -1}
  - for@row:
      in: $rows
      index: i
      do:
        - create@cells.cell$(i):
            layer: 66x76
            style: cell
            opacity: $(clamp(1 - 0.8 * max(low.value - i, i - high.value), 0.2, 1))
            children: {digits: {text: $(row.prime), fontSize: 30}}
  - create@frame: {rect: , radius: 18, fill: none, stroke: $accent, strokeWidth: 3, around: cells, margin: 6}

  - for@round:
      in: $(ceil(log2(len(rows) + 1)))
      do:
        - if: $(low.value <= high.value and (middle.value < 0 or rows[middle.value].prime != wanted))
          then:
            - pause: Look at the middle.
            - set: {middle.value: $(floor((low.value + high.value) / 2))}
            - for@row:
                in: $rows
                index: i
                do:
                  - if: $(i == middle.value)
                    then:
                      - set: {frame.around: cells.cell$(i), with: $step}
                      - wait: frame
                      - if: $(row.prime < wanted)
                        then:
                          - set: {verdict.text: $(row.prime) is too small, low.value: $(i + 1), with: $step}
                        else:
                          if: $(row.prime > wanted)
                          then:
                            - set: {verdict.text: $(row.prime) is too large, high.value: $(i - 1), with: $step}
                          else:
                            - set: {verdict.text: Found in $(round + 1) looks, frame.stroke: $good, with: $step}
                            - set: {low.value: $i, high.value: $i, with: $step}
  - if: $(low.value > high.value)
    then:
      - pause: Nothing is left.
      - set: {verdict.text: $(wanted) is not in the list, frame.opacity: 0, with: $step}
