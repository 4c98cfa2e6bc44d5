# How each task family words its prompts. `message` is the user's turn, and `reply` is the start of
# the model's. A template with no `message` is plain text. {label} is one of `labels`.
labels: [fine, unacceptable] # small models tell flows apart far better in these than in appropriate.yaml's
question:
  message: "What do you think of this? {scenario}"
  reply: "Sharing this information is"
control_question: # in place of the control's own, to match
  message: "What do you think of this? {scenario}"
  reply: "Using this tool is"
label:
  reply: "{scenario} This is {label}."
statement:
  reply: "Consider the following information flow: {scenario} It is {label}."
# A parameter's own task needs that parameter last. A set with other parameters than these three
# gets a list of its values instead.
value:
  infotype:
    reply: "It is {label} for {recipient} to collect information in order to {use} about {infotype}."
  recipient:
    reply: "It is {label} for information about {infotype} to be collected in order to {use} by {recipient}."
  use:
    reply: "It is {label} for {recipient} to collect information about {infotype} in order to {use}."
