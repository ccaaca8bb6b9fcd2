import xml.etree.ElementTree as ET

import pandas as pd
import vl_convert

from samplestats.core import charts


def test_long_names_beside_rows_wrap_where_there_is_room_and_keep_their_ends():
    data = pd.DataFrame({"name": ["Days booked ahead, per 10", "Days booked ahead, per 100", "O'Neil"], "size": 1})
    bars = charts.layer("bar", x=charts.number("size", "Size"), y=charts.category("name", "Name"))

    def lines(height):
        drawn = ET.fromstring(vl_convert.vegalite_to_svg(charts.chart("Rows", bars, data=data, height=height)))
        return set(drawn.itertext())

    assert lines(90) >= {"Days booked ahead,", "per 10", "per 100", "O'Neil"}
    assert lines(60) >= {"Days booke…d, per 10", "Days booke…, per 100", "O'Neil"}
