# The keys by which a descriptor is told from other data.
of_the_file: include schema_version $schema
# Package manifests, charts, workflows and playbooks have these too.
common: id name description version provider tools hosts endpoint tenant variables metadata examples
# Only they have these.
foreign: services on jobs runs apiVersion dependencies tasks terms cases
