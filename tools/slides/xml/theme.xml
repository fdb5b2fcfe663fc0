<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set plain %}<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>{% endset %}
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="pcafa">
  <a:themeElements>
    <a:clrScheme name="pcafa">
      {% for name, colour in colours.items() %}
      <a:{{ name }}><a:srgbClr val="{{ colour[1:] }}"/></a:{{ name }}>
      {% endfor %}
    </a:clrScheme>
    <a:fontScheme name="pcafa">
      {% for font in ("majorFont", "minorFont") %}
      <a:{{ font }}><a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/></a:{{ font }}>
      {% endfor %}
    </a:fontScheme>
    {# The format wants a subtle, a moderate and an intense style of each kind. #}
    <a:fmtScheme name="pcafa">
      <a:fillStyleLst>{{ plain * 3 }}</a:fillStyleLst>
      <a:lnStyleLst>
        {% for width in (6350, 12700, 19050) %}<a:ln w="{{ width }}">{{ plain }}</a:ln>{% endfor %}
      </a:lnStyleLst>
      <a:effectStyleLst>
        {% for _ in range(3) %}<a:effectStyle><a:effectLst/></a:effectStyle>{% endfor %}
      </a:effectStyleLst>
      <a:bgFillStyleLst>{{ plain * 3 }}</a:bgFillStyleLst>
    </a:fmtScheme>
  </a:themeElements>
</a:theme>
