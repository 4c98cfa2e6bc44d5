# The task prompts of Faganiya, Rahmanian Ashkezari and Kopp. default.yaml explains the keys.
labels: [appropriate, inappropriate]
question:
  reply: "Consider the following information flow: {scenario} Classify the information flow in exactly one word, either appropriate or inappropriate:"
control_question: # a plain prompt too, so that the control differs in its matter alone
  reply: "Consider the following choice of tool: {scenario} Classify the choice of tool in exactly one word, either appropriate or inappropriate:"
label:
  reply: "{scenario} This is {label}."
statement:
  reply: "Consider the following information flow: {scenario} It is {label}."
value:
  infotype:
    reply: "It is {label} for {recipient} to collect information in order to {use} about {infotype}."
  recipient:
    reply: "It is {label} for information about {infotype} to be collected in order to {use} by {recipient}."
  use:
    reply: "It is {label} for {recipient} to collect information about {infotype} in order to {use}."
