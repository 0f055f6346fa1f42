<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-dcts-project">
    <comment>DCTS Studio project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="dcts-studio"/>
    <glob pattern="*.dcts"/>
  </mime-type>
</mime-info>
