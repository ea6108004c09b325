@echo off
rem The doomclock command. The first render fetches the video encoder.
setlocal
set "python=%~dp0..\python"
if /i not "%~1"=="render" goto run
if exist "%python%\Lib\site-packages\av" goto run
echo doomclock: fetching the video encoder 1>&2
"%python%\python.exe" -m pip install --quiet --disable-pip-version-check --no-warn-script-location "doomclock[render]" 1>&2

:run
"%python%\python.exe" -m doomclock %*
exit /b %errorlevel%
