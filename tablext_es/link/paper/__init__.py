"""The methods of Efthymiou et al., Matching Web Tables with Knowledge Base Entities (2017), section 3."""
