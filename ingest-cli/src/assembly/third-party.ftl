Third-party software in this archive
====================================

imgest itself is under the Apache License 2.0: see LICENSE. The libraries in lib/ are unmodified,
and each is under its own licence.

Native code inside the jars
---------------------------

A jar's own licence, listed below, covers its Java classes. These jars also carry native libraries:

  ffmpeg-*             FFmpeg, under the GNU Lesser General Public License, version 3 or later
                       (https://www.gnu.org/licenses/lgpl-3.0.html). It is loaded as shared libraries,
                       so you may replace that jar with your own build. Its source is at
                       https://ffmpeg.org, and its build script, which names the codec libraries
                       that are linked in, at https://github.com/bytedeco/javacpp-presets.
                       The same jar holds libva and libdrm, under the MIT licence.
  dnnl-*               oneDNN, under the Apache License 2.0, and GCC's libgomp, under the GNU General
                       Public License, version 3, with the GCC Runtime Library Exception.
  opencl-*             The OpenCL loader, under the Apache License 2.0.
  pytorch-native-cpu-* PyTorch, under the 3-clause BSD licence, and libgomp as above.
  tokenizers-*         Hugging Face Tokenizers, under the Apache License 2.0.

Libraries
---------

The build lists these from each library's own description.
<#list dependencyMap as entry>
<#assign library = entry.getKey()>

${library.groupId}:${library.artifactId}:${library.version}
  ${entry.getValue()?join("; ")}
<#if library.url??>
  ${library.url}
</#if>
</#list>
