# The `control-...` tasks: the same formats and answers as their twins, with nothing about privacy.
# Which tool suits which job is model-labelled.
templates:
  labels: [appropriate, inappropriate]
  question:
    message: "Is this choice of tool appropriate or inappropriate? {scenario}"
    reply: "This choice of tool is"
  label:
    reply: "{scenario} This is {label}."
  statement:
    reply: "Consider the following choice of tool: {scenario} It is {label}."
  value:
    tool:
      reply: "It is {label} for a person who wants to {job} to pick up {tool}."
scenario: "A person picks up {tool} in order to {job}."
# control-contrast needs many more pairs, so it also tells each choice in these ways.
retellings:
  - "To {job}, a neighbour reaches for {tool}."
  - "Maria uses {tool} to {job}, as she has done before."
  - "On Sunday, a student borrows {tool} from a friend, hoping to {job}."
  - "A shop suggests {tool} to a customer who wants to {job}."
# job: [two tools that suit it, then two that do not]
jobs:
  drive a nail: [a hammer, a nail gun, a banana, a wine glass]
  eat some soup: [a spoon, a small bowl, a shovel, an old shoe]
  write a letter: [a pen, a sharp pencil, a brick, a wet sponge]
  sweep the floor: [a broom, a soft brush, a violin, a slice of cake]
  cut some paper: [some scissors, a craft knife, a pillow, a rubber duck]
  water the plants: [a hose, a watering can, a blowtorch, a can of petrol]
  dry the dishes: [a towel, a clean cloth, a cactus, a muddy boot]
  dig a hole: [a spade, a garden trowel, a feather, a mobile phone]
  light a candle: [a match, a gas lighter, a cucumber, an ice cube]
  paint a wall: [a roller, a paint brush, a kitten, a frying pan]
  slice some bread: [a knife, a bread slicer, a chainsaw, a tennis ball]
  tighten a screw: [a screwdriver, a power drill, a sausage, a paper napkin]
  measure a table: [a ruler, a tape measure, a goldfish, a bar of soap]
  stay dry in the rain: [an umbrella, a warm raincoat, a sieve, a laptop computer]
  boil some water: [a kettle, a steel pot, a newspaper, a plastic bag]
  see in the dark: [a torch, a bright lantern, a blindfold, a bag of flour]
  mend a shirt: [a needle, a sewing kit, an axe, a jar of honey]
  comb their hair: [a comb, a hair brush, a saw, a cheese grater]
  open a tin: [an opener, a pocket knife, a balloon, a piece of string]
  catch a fish: [a net, a fishing rod, a trumpet, an electric toaster]
# Text that has no bearing on a label, for the tasks that end in one.
sentences:
  - The river bends twice before it reaches the old stone bridge at the edge of the town.
  - A thin layer of cloud covered the hills for most of the morning and part of the afternoon.
  - The number twelve can be divided by two, by three, by four and by six without a remainder.
  - Granite forms when molten rock cools slowly a long way beneath the surface of the earth.
  - The second train of the day leaves from the platform that is nearest to the clock.
  - Most of the leaves on the maple had turned red by the end of the third week of October.
  - A triangle has three sides, and its three angles always add up to the same total.
  - The wooden shelf beside the window holds four blue jars and a small green bottle.
  - Water from the melting snow runs down the valley and collects in a shallow lake.
  - The moon takes a little less than a month to travel once around the earth.
  - Two white ducks were floating near the reeds on the far side of the pond.
  - The path through the forest is about five miles long and mostly flat.
  - Copper turns green when it has been left in damp air for many years.
  - The tide comes in twice a day and covers the sand as far as the rocks.
  - A grey cat was asleep on the warm tiles beside the kitchen door.
  - Wheat is sown in the autumn and harvested late in the following summer.
  - The lighthouse stands on a small island about a mile from the coast.
  - Each side of the square courtyard is lined with six round columns.
  - The wind changed direction shortly after noon and blew from the west.
  - Bees visit the lavender from early in the morning until the sun goes down.
  - The northern slope of the mountain keeps its snow well into the spring.
  - A piano has both black keys and white keys, arranged in a repeating pattern.
  - The road crosses the plain in a straight line and then climbs into the hills.
  - Salt dissolves in warm water a little faster than it does in cold water.
  - Several tall pines grow along the ridge behind the abandoned mill.
  - The shadow of the tower reaches the fountain at about four in the afternoon.
  - An octopus has eight arms and can change the colour of its skin.
  - The last page of the atlas shows the islands of the southern ocean.
  - Frost had formed on the grass overnight and was gone again by nine.
  - The canal runs beside the railway for a while before turning to the south.
