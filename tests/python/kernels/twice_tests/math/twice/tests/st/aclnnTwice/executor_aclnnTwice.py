from atk.tasks.api_execute import register
from atk.tasks.api_execute.base_api import BaseApi


@register("doubled")
class Doubled(BaseApi):
    def __call__(self, input_data, with_output=False):
        return 2 * input_data.kwargs["x"]
