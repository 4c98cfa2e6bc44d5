# The default study's two tasks as circuits of whole nodes and of spans, with what their top heads do.
study: heads
wordings: one
circuits: [contrast-infotype, contrast-use]
choice: {refinement_steps: 0, node_sizes: [5%, 10%, 20%, 40%], span_sizes: [1%, 3%, 10%, 30%]}
evaluation: {exact_edges: 5}
queries: null
