import privacy_circuits


include: privacy_circuits.snakefile()


rule everything:
    """The whole study. Add your own rules' outputs to have them made too."""
    default_target: True
    input:
        rules.all.input,


# Your own rules go here. They can read any result, and their settings are the `custom` section of
# config.yaml. This one would run as `snakemake --cores 1 results/strongest.csv`.
#
# rule strongest:
#     input:
#         every(rules.score.output.scores)[0],
#     output:
#         "results/strongest.csv",
#     params:
#         edges=config["custom"]["edges"],
#     run:
#         scores = privacy_circuits.read_table(input[0])
#         scores.top_k(params.edges, by="effect").write_csv(output[0])
