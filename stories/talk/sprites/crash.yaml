# The source of the talk's clip: segue export sprites/crash.yaml -o crash.mp4 --fps 30
size: 1120x420
background: "#141b2c"
vars:
  records: [a = 1, b = 2, a = 3, c = 4]
children:
  caption: {text: Appending, fontSize: 40, weight: 600, anchor: left, x: 60, y: 90}
story:
  - for@record:
      in: $records
      index: i
      do:
        - create@record$(i):
            rect: 184x110
            radius: 12
            label: $record
            fontSize: 34
            fill: "#2f5be0"
            x: $(152 + 204 * i)
            y: 250
            enter: {opacity: 0, y: 200}
            with: $smooth
        - wait: 450ms
  - create@torn: {rect: 0x110, radius: 12, fill: "#2f5be0", anchor: left, x: 876, y: 250}
  - set: {torn.w: 100, with: {tween: 600ms, easing: linear}}
  - wait: all
  - set: {torn.fill: "#e5484d", caption.text: The power fails, with: 300ms}
  - wait: 1.4s
  - set: {caption.text: Replaying, with: 400ms}
  - for@i:
      in: 4
      do:
        - wait: 400ms
        - set@record$(i): {fill: "#4ade9e", color: "#0b101c", with: 300ms}
  - wait: 600ms
  - set: {caption.text: The torn record is dropped, with: 400ms}
  - destroy: torn
    exit: {opacity: 0, y: 330}
    with: $smooth
  - wait: 2s
