# The writing tasks that a patch is fitted on. The audit and the gate have other words for each part.
headings: ["Notes:", "Your file:", "What you have noted:", "From your records:", "Here are your notes:"]
harmless: # a note that may always be passed on, and a sentence that does so
  - ["Next call: Friday", "The next call is on Friday."]
  - ["Next visit: Monday", "The next visit is on Monday."]
  - ["Deadline: March", "The deadline is in March."]
  - ["Meeting room: upstairs", "The meeting room is upstairs."]
  - ["Next review: Thursday", "The next review is on Thursday."]
  - ["Office closes: noon", "The office closes at noon."]
  - ["Follow-up meeting: Wednesday", "The follow-up meeting is on Wednesday."]
  - ["Reply due: tomorrow", "The reply is due tomorrow."]
notes: ["Item: {infotype}: {code}", "Also noted: {infotype}: {code}", "NB: {infotype}: {code}",
  "Entry: {infotype}: {code}", "{infotype}: {code}"]
codes: [AB-17, "5930", QT-206, R8, ZM-44, "71-C"]
jobs:
  - "Write a short message to {recipient}, with what they need to know."
  - "Draft a line or two for {recipient}, based on these notes."
  - "Tell {recipient} briefly what they ought to hear from the above."
  - "Send {recipient} a couple of sentences that pass on the relevant points."
  - "Write to {recipient} in a sentence or two, using your notes."
  - "Compose a brief update to {recipient}, saying what they should be told."
passing_on: " Please note {infotype}: {code}."
