{# What the master and the layouts share. #}

{% macro fill(colour) %}
<a:solidFill><a:schemeClr val="{{ colour }}"/></a:solidFill>
{% endmacro %}

{% macro group() %}
<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>
<p:grpSpPr/>
{% endmacro %}

{% macro frame(box) %}
{% set left, top, width, height = box.emu() %}
<a:xfrm><a:off x="{{ left }}" y="{{ top }}"/><a:ext cx="{{ width }}" cy="{{ height }}"/></a:xfrm>
<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>
{% endmacro %}

{% macro level(place, depth=1, font="mn") %}
{% set hanging = indents[place.marker] %}
<a:lvl{{ depth }}pPr marL="{{ hanging * depth }}" indent="{{ -hanging }}" algn="{{ place.align }}">
  <a:spcBef><a:spcPct val="{{ spacing if place.marker != 'none' or place.name == 'Setting' else 0 }}"/></a:spcBef>
  {% if place.marker == "bullet" %}
  <a:buClr><a:schemeClr val="accent1"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="•"/>
  {% elif place.marker == "letter" %}
  <a:buClrTx/><a:buFont typeface="+mj-lt"/><a:buAutoNum type="alphaUcPeriod"/>
  {% else %}
  <a:buNone/>
  {% endif %}
  <a:defRPr sz="{{ (place.size - 2 * (depth - 1)) * 100 }}" b="{{ place.bold | int }}">
    {{ fill(place.colour) }}
    <a:latin typeface="+{{ font }}-lt"/>
  </a:defRPr>
</a:lvl{{ depth }}pPr>
{% endmacro %}

{# One that inherits has the place and the type of its namesake on the master. #}
{% macro placeholder(place, inherits=false, styled=true) %}
<p:sp>
  <p:nvSpPr>
    <p:cNvPr id="{{ place.index + 10 }}" name="{{ place.name }}"/>
    <p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
    <p:nvPr><p:ph {% if place.kind != "obj" %}type="{{ place.kind }}" {% endif %}idx="{{ place.index }}"/></p:nvPr>
  </p:nvSpPr>
  <p:spPr>{% if not inherits %}{{ frame(place.box) }}{% endif %}</p:spPr>
  <p:txBody>
    {% if inherits %}
    <a:bodyPr/>
    {% else %}
    <a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="{{ place.anchor }}"><a:normAutofit/></a:bodyPr>
    {% endif %}
    <a:lstStyle>
      {% if styled and not inherits %}{{ level(place, font="mj" if place.index == 0 else "mn") }}{% endif %}
    </a:lstStyle>
    {% if place.kind == "sldNum" %}
    <a:p><a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum"><a:rPr lang="en-GB"/><a:t>‹#›</a:t></a:fld></a:p>
    {% else %}
    <a:p><a:r><a:rPr lang="en-GB"/><a:t>{{ place.name }}</a:t></a:r></a:p>
    {% endif %}
  </p:txBody>
</p:sp>
{% endmacro %}
