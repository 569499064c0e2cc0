# The best method by cross-validation, which decides what is trained next.
use rule plan as choose with:
    output:
        directory(output_of("choose")),
    localrule: True


# The model of all training rows, as one file.
use rule ingest as save with:
    output:
        directory(output_of("save")),


# Tags for a new file.
use rule ingest as tag with:
    output:
        directory(output_of("tag")),
