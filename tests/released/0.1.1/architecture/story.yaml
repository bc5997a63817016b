# A technical talk, with made-up figures. Give it with `segue present stories/architecture/story.yaml`.
title: Making checkout fast
vars:
  drawn: {tween: 700ms, delay: 500ms}
  hop: {tween: 600ms, easing: sine-in-out}
styles:
  link: {dash: [10, 8], endArrow: true, enter: {reveal: 0}, with: $drawn}
  # Every diagram starts from these boxes, and each slide adds its own.
  system:
    style: page
    children:
      browser: {../sprites/service: Browser, role: the customer, tint: $muted, x: 180, y: 400}
      api: {../sprites/service: Checkout, role: our API, x: 560, y: 400}
      orders: {../sprites/service: Orders, role: database, tint: $second, x: 1080, y: 400}
      request: {line: [browser, api], style: link}
      query: {line: [api, orders], style: link}
  cached:
    style: system
    children:
      cache: {../sprites/service: Cache, role: prices, tint: $good, x: 900, y: 220, enter: {scale: 0.8, opacity: 0}}
      lookup: {line: [api, cache], curve: 0.3, style: link}
  listing: {language: python, fontSize: 32, lineNumbers: true, anchor: top-left, x: 108, y: 200}
story:
  - include: ../themes/dark.yaml

  - slide@cover:
      style: cover
      notes: How one request went from 840 ms to 95, in three changes.
      children:
        title: Making checkout fast
        subtitle: From 840 ms to 95 ms in three changes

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
  - create@packet: {circle: 22, fill: $warm, along: request, shadow: 0 0 16 orange, with: 200ms}
  - motion@packet: {with: $hop}
  - wait: packet
  - motion@packet: {along: query, with: {tween: 350ms, easing: sine-in-out, repeat: 7, yoyo: true}}

  - slide@zoom:
      style: system
      notes: So the time is spent on this one arrow.
      camera: {fit: [api, orders], padding: 110}
      children:
        title: ""
        trips: {text: 23 queries, fontSize: 34, weight: 700, color: $warm, x: 820, y: 362}
        cost: {text: 31 ms each, style: note, x: 820, y: 436}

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
      style: cached
      notes: Nineteen requests in twenty never reach the database for a price.
      children:
        title: Most prices now come from the cache
  - wait: all
  - create@packet: {circle: 22, fill: $good, along: lookup, shadow: 0 0 16 lime, with: 200ms}
  - motion@packet: {with: {tween: 900ms, easing: sine-in-out, repeat: forever, yoyo: true}}

  - slide@queue:
      style: cached
      notes: The third change. The customer does not need to wait while we send the receipt.
      children:
        title: "Third: send the receipt later"
        queue: {../sprites/service: Queue, role: receipts, tint: $warm, x: 740, y: 590}
        mailer: {../sprites/service: Mailer, role: a worker, tint: $warm, x: 1080, y: 590}
        enqueue: {line: [api, queue], curve: -0.4, style: link}
        deliver: {line: [queue, mailer], style: link, with: {tween: 500ms, delay: 1.1s}}

  - slide@results:
      style: page
      notes: The median time of a checkout, after each change.
      children:
        title: Each change took off more than a third
        chart:
          chart:
          data: {Before: 840, One query: 310, Cached prices: 180, Queued receipts: 95}
          kind: bar
          style: full
          enter: {reveal: 0}
        unit: {text: Median milliseconds, style: note, anchor: right, x: 1200, y: 220}

  - slide@lessons:
      style: page
      notes: One for each click.
      children:
        title: What to take home
        list:
          markdown: |
            1. **Count the trips** before you tune any of them.
            2. **Cache** what changes more slowly than it is read.
            3. **Answer first**, and do the rest from a `queue`.
          style: body
          y: 240
          lineHeight: 1.9
          steps: item

  - slide@end:
      style: cover
      children:
        title: Checkout is fast
        subtitle: Questions?
