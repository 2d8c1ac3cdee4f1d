#!/bin/sh
# Draws the sample clip with the ffmpeg program: the sun crosses the sky over drifting hills, with a clock and a tune.
# Everything in it is computed here, so it is under the project's licence.
set -eu
output=${1:-sample.mp4}
seconds=16
size=960x540

# A still layer from per-pixel formulas: width, height, red, green, blue, alpha.
layer() {
  echo "color=black:s=$1x$2:r=30,format=rgba,trim=end_frame=1,geq=r='$3':g='$4':b='$5':a='$6',loop=-1:1,setpts=N/30/TB"
}
# A sky from its colour at the top to its colour at the horizon.
sky() { layer 960 540 "lerp($1,$4,min(1,Y/400))" "lerp($2,$5,min(1,Y/400))" "lerp($3,$6,min(1,Y/400))" 255; }
# A range of hills: the height of its ridge, the size and length of its waves, its colour, its opacity.
hills() {
  layer 2400 540 "$4" "$5" "$6" "$7*clip(Y-$1-$2*(sin(X/$3)+0.5*sin(X/$3*2.3+1)+0.2*sin(X/$3*5.1+2)),0,1)"
}
distance='hypot(X-160,Y-160)'

picture="
$(sky 54 48 120 255 150 120)[dawn];
$(sky 38 120 220 176 228 250),fade=in:st=1:d=4:alpha=1[day];
$(sky 96 44 130 255 150 50),fade=in:st=8.5:d=3.5:alpha=1[dusk];
$(sky 10 14 48 84 60 140),fade=in:st=13:d=3:alpha=1[night];
$(layer 320 320 255 238 180 "max(255*clip(42-$distance,0,1),150*pow(max(0,1-$distance/160),2.2))")[sun];
$(hills 330 34 120 60 70 130 120)[far];
$(hills 395 30 150 24 72 96 190)[middle];
$(hills 470 26 190 10 38 52 255)[near];
[dawn][day]overlay[a];[a][dusk]overlay[b];[b][night]overlay[c];
[c][sun]overlay=x='-60+48*t':y='250-330*sin(PI*t/15.5)'[d];
[d][far]overlay=x='-14*t'[e];[e][middle]overlay=x='-40*t'[f];[f][near]overlay=x='-88*t',
drawtext=font=monospace:fontsize=60:fontcolor=white:x=(w-330)/2:y=218:shadowcolor=black@0.25:shadowy=2:
text='00\\:%{eif\\:t\\:d\\:2}.%{eif\\:mod(t*1000+0.5,1000)\\:d\\:3}',
scale=$size:out_color_matrix=bt709,format=yuv420p"

# A pentatonic note every half second, over a soft fifth.
note='pow(2,floor(mod(3*floor(2*t)+floor(t/2),5)*2.4)/12)'
tune="0.22*sin(2*PI*392*$note*t)*exp(-7*mod(t,0.5))*min(1,200*mod(t,0.5))+0.04*sin(2*PI*196*t)+0.03*sin(2*PI*293.66*t)"

ffmpeg -nostdin -v error -y -filter_complex "$(echo "$picture" | tr -d '\n')[picture];
  aevalsrc='$tune':s=48000:d=$seconds,afade=in:d=0.05,afade=out:st=$((seconds - 1)):d=1[sound]" \
  -map '[picture]' -map '[sound]' -t $seconds -c:v libx264 -preset slow -crf 21 -g 60 \
  -colorspace bt709 -color_primaries bt709 -color_trc bt709 -c:a aac -b:a 64k -movflags +faststart "$output"
