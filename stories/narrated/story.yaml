# A narrated video: `segue export story.yaml -o talk.mp4`, and `-o talk.vtt` for its captions.
# espeak-ng spoke the voices from the notes, and the clip is an export of sprites/shapes.yaml.
title: A story with a voice
theme: dark
story:
  - slide:
      style: cover
      voice: title.opus
      notes: A story can have a voice. Each slide stays until its words have been said.
      children:
        title: A story with a voice
        body: Clips, sounds and narration

  - slide:
      style: page
      voice: clip.opus
      notes: This clip was exported by Segue itself.
      children:
        title: A clip
        clip: {video: shapes.mp4, loop: true, w: 800, y: 400, radius: 20}

  - slide:
      style: page
      voice: aside.opus
      notes: A clip is a picture like any other. It moves aside, and plays on.
      children:
        title: A clip plays on
        clip: {video: shapes.mp4, loop: true, w: 560, x: 360, y: 400, radius: 20}
        source:
          code: |-
            clip:
              video: shapes.mp4
              loop: true
              w: 560
              radius: 20
          language: yaml
          anchor: left
          x: 720
          y: 400

  - slide:
      style: cover
      voice: end.opus
      notes: Export the story, and you have a video with sound, and captions to go with it.
      children:
        title: One file
        body: talk.mp4, talk.wav and talk.vtt
        chime: {sound: chime.opus, volume: 50%}
