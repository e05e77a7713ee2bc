from analogyzoo.cli.common import JsonOption, OverridesArgument, RecipeArgument, print_json
lazy from analogyzoo.recipe import load_recipe, to_yaml
lazy from analogyzoo.training.learner import Learner


def command(recipe: RecipeArgument, overrides: OverridesArgument = None, json: JsonOption = False) -> None:
    """Check a recipe, and print it in full with its number of parameters."""
    resolved = load_recipe(recipe, overrides or ()).settled()
    parameters = Learner(resolved).model.count_parameters()
    if json:
        print_json({"recipe": resolved.to_dict(), "parameters": parameters})
    else:
        print(f"# {parameters:,} parameters\n{to_yaml(resolved)}", end="")
