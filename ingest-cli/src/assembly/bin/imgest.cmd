@echo off
rem Runs imgest from an unpacked archive. JAVA_OPTS adds options for the JVM, such as -Xmx4g.
setlocal
set "IMGEST_JAVA=java"
if defined JAVA_HOME set "IMGEST_JAVA=%JAVA_HOME%\bin\java"
"%IMGEST_JAVA%" -XX:MaxRAMPercentage=50 -XX:G1HeapRegionSize=1m -XX:GCTimeRatio=3 %JAVA_OPTS% -cp "%~dp0..\lib\*" imgest.cli.Main %*
exit /b %ERRORLEVEL%
