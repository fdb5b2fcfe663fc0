{# PowerPoint shows the Choice, and other programs the Fallback. LibreOffice would take the Choice
   too, and set it badly, if its namespace had the usual prefix, a14. #}
<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"
    xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
    xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main">
  <mc:Choice xmlns:office2010="http://schemas.microsoft.com/office/drawing/2010/main" Requires="office2010">
    <p:sp>
      <p:nvSpPr>
        <p:cNvPr id="{{ id }}" name="{{ equation.label }}" descr="{{ equation.latex }}"/>
        <p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
        <p:nvPr><p:ph idx="{{ place.index }}"/></p:nvPr>
      </p:nvSpPr>
      <p:spPr/>
      <p:txBody>
        <a:bodyPr anchor="ctr"/>
        <a:lstStyle><a:lvl1pPr><a:defRPr sz="{{ size * 100 }}"/></a:lvl1pPr></a:lstStyle>
        <a:p><office2010:m>{{ office | safe }}</office2010:m></a:p>
      </p:txBody>
    </p:sp>
  </mc:Choice>
  <mc:Fallback/>
</mc:AlternateContent>
