@echo off
rem As "Start doomclock", and lets phones on the same network in.
call "%~dp0Start doomclock.cmd" --host 0.0.0.0 %*
