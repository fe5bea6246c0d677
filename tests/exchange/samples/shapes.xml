<?xml version="1.0" encoding="UTF-8"?>
<quiz>
  <question type="category">
    <category><text>$course$/top/Default for Maths/Hình học</text></category>
  </question>
  <question type="multichoice">
    <name><text>Area</text></name>
    <questiontext format="html">
      <text><![CDATA[<p>Is \(a^2\) the <b>area</b>?<img src="@@PLUGINFILE@@/my%20square.gif" alt="A square"></p>]]></text>
      <file name="my square.gif" path="/" encoding="base64">R0lGODlhAQABAAAAACw=</file>
    </questiontext>
    <generalfeedback format="html"><text>&lt;p&gt;Side times side.&lt;/p&gt;</text></generalfeedback>
    <defaultgrade>2.5000000</defaultgrade>
    <single>true</single>
    <shuffleanswers>false</shuffleanswers>
    <correctfeedback format="html"><text>Your answer is correct.</text></correctfeedback>
    <incorrectfeedback format="html"><text>Read page 12.</text></incorrectfeedback>
    <answer fraction="100" format="html"><text>Yes</text></answer>
    <answer fraction="0" format="html"><text>No</text><feedback><text>It is.</text></feedback></answer>
    <tags><tag><text>squares</text></tag></tags>
  </question>
  <question type="calculated">
    <name><text>Random sides</text></name>
  </question>
</quiz>
