<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>alt.dcts.studio</id>
  <name>DCTS Studio</name>
  <summary>Restore faces with a diffusion prior, and see how it works</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only AND Apache-2.0 AND CC-BY-NC-SA-4.0</project_license>
  <description>
    <p>
      DCTS Studio upscales, deblurs and colorizes the faces in photos, and shows each step of the sampler
      while you drag its settings. It needs no graphics card, and pictures never leave your computer.
    </p>
    <p>What a photo does not hold, the prior guesses. A result is a plausible face, not evidence of one.</p>
  </description>
  <launchable type="desktop-id">dcts-studio.desktop</launchable>
  <provides>
    <binary>dcts</binary>
    <binary>dcts-studio</binary>
    <mediatype>application/x-dcts-project</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2027-01-07"/>
  </releases>
</component>
