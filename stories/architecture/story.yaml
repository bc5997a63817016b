# A technical talk, with made-up figures. Give it with `segue present stories/architecture/story.yaml`.
title: Making checkout fast
theme: dark
vars:
  hop: {tween: 600ms, easing: sine-in-out}
styles:
  system:
    style: page
    children:
      system:
        style: body
        diagram: |
          flowchart LR
            browser([Browser]) -->|request| api[Checkout] -->|query| orders[(Orders)]
  listing: {language: python, fontSize: 32, lineNumbers: true, anchor: top-left, x: $pageMargin, y: 200}
story:
  - slide@cover:
      style: cover
      notes: How one request went from 840 ms to 95, in three changes.
      children:
        title: Making checkout fast
        body: From 840 ms to 95 ms in three changes

  - slide@system:
      style: system
      notes: There are only three parts.
      children:
        title: Checkout has three parts

  - slide@request:
      style: system
      notes: Follow one request. It goes to the database once for every item in the basket.
      children:
        title: One request makes many trips
  - create@packet: {circle: 22, fill: $warm, along: system.browser-api, shadow: 0 0 16 orange, with: 200ms}
  - motion@packet: {with: $hop}
  - wait: packet
  - motion@packet: {along: system.api-orders, with: {tween: 350ms, easing: sine-in-out, repeat: 7, yoyo: true}}

  - slide@zoom:
      style: system
      notes: So the time is spent on this one arrow.
      camera: {fit: [system.api, system.orders], padding: 90}
      children:
        title: null
        mark: null
        number: null
        trips: {text: 23 times, fontSize: 28, weight: 700, color: $warm, above: system.api-orders, margin: 26}
        cost: {text: 31 ms each, style: caption, fontSize: 24, below: system.api-orders, margin: 26}

  - slide@loop:
      style: page
      notes: Here is the cause. Click to point at the query inside the loop.
      children:
        title: The query is inside the loop
        code:
          code: |
            def total(basket):
                amount = 0
                for item in basket:
                    price = db.price(item.id)
                    amount += price * item.count
                return amount
          style: listing
          steps: [{highlight: 3-4}]

  - slide@batch:
      style: page
      notes: The first change. Ask once, for all of them.
      children:
        title: "First: move the query out of the loop"
        code:
          code: |
            def total(basket):
                prices = db.prices(basket.ids)
                amount = 0
                for item in basket:
                    price = prices[item.id]
                    amount += price * item.count
                return amount
          style: listing
          highlight: [2, 5]

  - slide@memo:
      style: page
      notes: The second change. Prices change a few times a day, so we remember them for a minute.
      children:
        title: "Second: remember the prices"
        code:
          code: |
            def total(basket):
                prices = cache.get(basket.ids, db.prices, ttl=60)
                amount = 0
                for item in basket:
                    price = prices[item.id]
                    amount += price * item.count
                return amount
          style: listing
          highlight: 2

  - slide@cache:
      style: system
      notes: Back to the picture. Click to add the cache.
      children:
        title: Most prices now come from a cache
  - pause: Nineteen requests in twenty never reach the database for a price.
  - morph@system:
      diagram: |
        flowchart LR
          browser([Browser]) -->|request| api[Checkout]
          api -->|prices| cache[Cache]
          api -->|query| orders[(Orders)]
      style: body
      with: 1.4s
  - wait: all
  - create@packet: {circle: 22, fill: $good, along: system.api-cache, shadow: 0 0 16 lime, with: 200ms}
  - motion@packet: {with: {tween: 900ms, easing: sine-in-out, repeat: forever, yoyo: true}}

  - slide@queue:
      style: page
      with: 1.4s
      notes: The third change. The customer does not need to wait while we send the receipt.
      children:
        title: "Third: send the receipt later"
        system:
          style: body
          diagram: |
            flowchart LR
              browser([Browser]) -->|request| api[Checkout]
              api -->|prices| cache[Cache]
              api -->|query| orders[(Orders)]
              api -.->|receipt| queue[[Queue]] -.-> mailer[Mailer]
          steps: [{highlight: [api, queue, mailer]}]

  - slide@results:
      style: page
      notes: The median time of a checkout, after each change.
      children:
        title: Each change took off more than a third
        chart:
          chart:
          data: {Before: 840, One query: 310, Cached prices: 180, Queued receipts: 95}
          kind: bar
          titles: ["", Median milliseconds]
          style: body
          enter: {reveal: 0}

  - slide@lessons:
      style: page
      notes: One for each click.
      children:
        title: What to take home
        body:
          markdown: |
            1. **Count the trips** before you tune any of them.
            2. **Cache** what changes more slowly than it is read.
            3. **Answer first**, and do the rest from a `queue`.
          y: 220
          h: 400
          lineHeight: 1.9
          steps: item

  - slide@end:
      style: cover
      children:
        title: Checkout is fast
        body: Questions?
