# A chat model on the data of personachat-cpu: prompted, tuned, and tuned with drills.
based_on: personachat-cpu
preset: personachat-chat

run:
  systems: [prompted, chat_sft, bipersona_chat]
  variants: []

generator:
  backbone: {name: HuggingFaceTB/SmolLM2-135M-Instruct, commit: 12fd25f77366fa6b3b4b768ec3050bf629380bac}

decoding:
  max_tokens: 64
